"""The library's own tag for what a query asks for, as "tv monitor" is for "television", where WordNet has no link."""

import numpy as np

from kxsite.engine.encoders import TextEncoder
from kxsite.engine.text import wordnet
from kxsite.engine.text.words import folded, stems
from mediaretrieval.engine.ranking.index import LibraryIndex

MIN_SHARE = 0.6  # of the tagged pictures that plainly show the thing
MIN_PICTURES = 2
MIN_COSINE = 0.5  # between the tag and the query
MAX_TRIED = 8


def like_tags(index: LibraryIndex, term: str, plain: np.ndarray, encoder: TextEncoder) -> dict[str, np.ndarray]:
    """The tags that go with a term both in the pictures and in meaning, each with the items that have it."""
    tags, owners = index.item_tags, index.item_tags.cell_rows()
    counts = np.bincount(tags.columns[plain[owners]], minlength=len(index.tag_names))
    usual = np.flatnonzero(counts >= max(MIN_PICTURES, MIN_SHARE * np.sum(plain & (tags.sizes > 0))))
    tried = [tag for tag in usual[:MAX_TRIED].tolist() if not _is_broader(index.tag_names[tag], term)]
    if not tried:
        return {}
    asked, *others = encoder.texts([term, *(index.tag_names[tag] for tag in tried)])
    return {
        index.tag_names[tag]: np.bincount(owners[tags.columns == tag], minlength=len(index)) > 0
        for tag, vector in zip(tried, others, strict=True)
        if asked @ vector >= MIN_COSINE
    }


def _is_broader(tag: str, term: str) -> bool:
    """Every pug is tagged "dog", but not every dog is a pug."""
    english = wordnet.load()
    name, senses = folded(tag), english.likely_senses(term)
    is_part = set(stems(name.split())) <= set(stems(term.split()))
    is_synonym = not english.likely_senses(name).keys().isdisjoint(senses)
    return is_part or (not is_synonym and any(english.is_under(sense, name) for sense in senses))
