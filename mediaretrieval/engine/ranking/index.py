"""All that searching and clustering need to know of a library's items, in a form that a build can store."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kxsite.engine.arrays import Rows, Strings
from kxsite.engine.text import wordnet
from kxsite.engine.text.bm25 import KeywordIndex
from kxsite.engine.text.concepts import ConceptIndex, idf
from kxsite.engine.text.hierarchy import Hierarchy
from kxsite.engine.text.terms import Terms
from kxsite.engine.text.words import folded
from mediaretrieval.engine.documents import Document
from mediaretrieval.engine.ranking.contents import FIELD_WEIGHTS, Contents
from mediaretrieval.engine.ranking.stems import keyword_index


@dataclass
class LibraryIndex(Contents):
    """The contents, and what is worked out from all of them together."""

    keywords: KeywordIndex
    denials: KeywordIndex
    hierarchy: Hierarchy  # over the terms of description and tags together
    concepts: ConceptIndex

    def __post_init__(self) -> None:
        self.concepts.terms = self.hierarchy.terms  # a build has two copies, and each would work out its own matrix

    @classmethod
    def of(
        cls,
        documents: Sequence[Document],
        sentences: np.ndarray | None = None,
        pictures: np.ndarray | None = None,
        passages: np.ndarray | None = None,
    ) -> "LibraryIndex":
        """`passages` has a sentence vector, or zeros, for each of the documents' `passages` in turn."""
        return cls._over(Contents.read(documents, sentences, pictures, passages))

    def updated(self, new: Contents, changed: Collection[int]) -> "LibraryIndex":
        """What `of` would give, at much less cost. `new` has those of the changed items that are still shown."""
        if not changed:
            return self
        contents = self.spliced(new, changed)
        return self._over(contents, self._lasting_lengths(contents, changed))

    @classmethod
    def _over(cls, contents: Contents, known_lengths: np.ndarray | None = None) -> "LibraryIndex":
        english, terms = wordnet.load(), contents.terms
        return cls(
            **vars(contents),
            keywords=keyword_index(contents.stems, FIELD_WEIGHTS.values()),
            denials=keyword_index(contents.denied_stems),
            hierarchy=Hierarchy.of(english, terms),
            concepts=ConceptIndex.of(english, terms, known_lengths),
        )

    def _lasting_lengths(self, contents: Contents, changed: Collection[int]) -> np.ndarray | None:
        """The length of an item's concept vector, or NaN if it or the IDF of one of its terms has changed."""
        ids, terms = contents.ids, contents.terms
        if not np.array_equal(ids, self.ids):
            return None
        before = dict(zip(self.terms.names.unpacked, self.terms.document_frequency.tolist(), strict=True))
        has_moved = terms.document_frequency != [before.get(name, 0) for name in terms.names.unpacked]
        is_stale = (terms.matrix @ has_moved.astype(np.float32) > 0) | np.isin(ids, list(changed))
        return np.where(is_stale, np.float32("nan"), self.concepts.lengths)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def terms(self) -> Terms:
        return self.hierarchy.terms  # the same, but it keeps what it has worked out

    @property
    def described(self) -> Rows:
        """Item → the terms of its description, or of a page's content."""
        return self.held_terms.fields[0]

    @property
    def tag_names(self) -> Strings:
        return self.tags.names

    @property
    def item_tags(self) -> Rows:
        return self.tags.fields[0]

    @property
    def pictures(self) -> np.ndarray | None:
        return self.picture_scorer.vectors if self.picture_scorer else None

    @property
    def has_vectors(self) -> bool:
        return self.sentences is not None or self.pictures is not None

    @property
    def is_page(self) -> np.ndarray:
        return self.passages.is_page

    @cached_property
    def descriptions(self) -> Hierarchy:
        """The descriptions alone, which the published methods keep apart from the tags."""
        return replace(self.hierarchy, terms=replace(self.terms, held=self.described))

    @cached_property
    def has_terms(self) -> np.ndarray:
        return self.terms.held.sizes > 0

    @cached_property
    def has_sentence(self) -> np.ndarray:
        return np.zeros(len(self), bool) if self.sentences is None else np.asarray(self.sentences.any(axis=1))

    @cached_property
    def has_picture(self) -> np.ndarray:
        return self.picture_scorer.known if self.picture_scorer else np.zeros(len(self), bool)

    @cached_property
    def _tags_by_spelling(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for position, tag in enumerate(self.tag_names.unpacked):
            found.setdefault(_spelling(tag), []).append(position)
        return found

    def tags_spelt(self, tag: str) -> list[int]:
        """The positions in `tag_names` of a tag, in any letter case and with or without accents."""
        return self._tags_by_spelling.get(_spelling(tag), [])

    def row_of(self, item: int) -> int | None:
        rows = np.flatnonzero(self.ids == item)
        return int(rows[0]) if len(rows) else None

    def terms_of(self, row: int) -> list[str]:
        return [self.terms.names[term] for term in self.terms.held[row]]

    def sharing_terms(self, row: int) -> np.ndarray:
        """Each item's cosine to this one, by their terms' IDF."""
        weights, own = np.zeros_like(self._term_weights), self.terms.held[row]
        weights[own] = self._term_weights[own]
        return self.terms.matrix @ weights / (self._term_lengths * self._term_lengths[row])

    @cached_property
    def _term_weights(self) -> np.ndarray:
        return np.square(idf(self.terms.document_frequency, len(self)))

    @cached_property
    def _term_lengths(self) -> np.ndarray:
        return np.sqrt(np.maximum(self.terms.matrix @ self._term_weights, 1))


def _spelling(tag: str) -> str:
    """Folding drops symbols, and would make one tag of "C", "C#" and "C++"."""
    return folded(tag) + "".join(re.findall(r"[#+]", tag)) if folded(tag) else tag
