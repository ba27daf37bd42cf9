"""Tags that an item may be missing, drawn from those that its library already uses."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from kxsite.engine.arrays import best
from kxsite.engine.text import wordnet
from kxsite.engine.text.words import folded
from mediaretrieval.engine.ranking.index import LibraryIndex

MAX_PER_ITEM = 3
MENTION_CONFIDENCE = 0.9
MIN_CONFIDENCE = 0.5
MIN_EXAMPLES = 3
MAX_LEARNT_TAGS = 500  # the commonest; bounds the items × tags array
RIDGE = 0.5


@dataclass(frozen=True)
class Suggestion:
    id: int  # of the item
    tag: str
    confidence: float  # 0 to 1


def suggest_tags(index: LibraryIndex) -> list[Suggestion]:
    """A few tags for each item that it does not have in any spelling, surest first."""
    spellings = [meaning(tag) for tag in index.tag_names.unpacked]
    proposed: dict[int, dict[str, Suggestion]] = defaultdict(dict)
    candidates = sorted([*_mentioned(index, spellings), *_learnt(index)], key=lambda candidate: -candidate[2])
    for row, tag, confidence in candidates:
        had = {spellings[own] for own in index.item_tags[row].tolist()}
        if spellings[tag] not in had and len(proposed[row]) < MAX_PER_ITEM:
            suggestion = Suggestion(int(index.ids[row]), index.tag_names.unpacked[tag], confidence)
            proposed[row].setdefault(spellings[tag], suggestion)
    return sorted((found for own in proposed.values() for found in own.values()), key=lambda found: -found.confidence)


def meaning(text: str) -> str:
    """Equal for "Geese" and "goose", and for "couch" and "sofa": the commonest sense, if WordNet has one."""
    spelling = folded(text)
    return next((f"#{synset}" for synset in wordnet.load().all_senses(spelling)), spelling or text)


def _mentioned(index: LibraryIndex, spellings: list[str]) -> Iterator[tuple[int, int, float]]:
    """Tags that the description names. Of two tags that mean the same, the commoner."""
    uses = np.bincount(index.item_tags.columns, minlength=len(spellings))
    tags = {spellings[tag]: tag for tag in np.argsort(uses, kind="stable").tolist()}
    names = index.terms.names.unpacked
    tag_of = np.array([tags.get(meaning(name), -1) for name in names], np.int32)
    rows = index.described.cell_rows()
    named = tag_of[index.described.columns] >= 0
    for row, term in zip(rows[named].tolist(), index.described.columns[named].tolist(), strict=True):
        yield row, int(tag_of[term]), MENTION_CONFIDENCE


def _learnt(index: LibraryIndex) -> Iterator[tuple[int, int, float]]:
    """Tags that similar items have, by ridge regression on the vectors: linear in the items, unlike neighbours."""
    if index.pictures is not None:
        vectors, known = index.pictures, index.has_picture
    elif index.sentences is not None:
        vectors, known = index.sentences, index.has_sentence
    else:
        return
    (tagged,) = index.tags.matrices()
    examples = np.flatnonzero(known & (index.item_tags.sizes > 0))
    uses = tagged[examples].sum(axis=0)
    # A tag on every example says nothing of what tells its items from others.
    tags = np.flatnonzero((uses >= MIN_EXAMPLES) & (uses <= len(examples) - MIN_EXAMPLES))
    tags = tags[best(uses[tags], MAX_LEARNT_TAGS)]
    if len(tags):
        confidence = _regressed(vectors, examples, tagged[examples][:, tags].toarray().astype(np.float32))
        for row, column in np.argwhere((confidence >= MIN_CONFIDENCE) & known[:, None]).tolist():
            yield row, int(tags[column]), min(float(confidence[row, column]), 1.0)


def _regressed(vectors: np.ndarray, examples: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Each item's predicted tags. An example is predicted as if left out, or its own gap would argue for itself."""
    inputs = vectors[examples]
    inverse = linalg.inv(inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1], dtype=np.float32))
    predicted = vectors @ (inverse @ (inputs.T @ targets))
    # Leave-one-out predictions in closed form, from the diagonal of the hat matrix.
    leverage = np.einsum("id,id->i", inputs @ inverse, inputs)[:, None]
    predicted[examples] = (predicted[examples] - leverage * targets) / (1 - leverage)
    return predicted
