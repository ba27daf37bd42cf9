"""All that searching and clustering need to know of a library's items, in a form that a build can store."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

import numpy as np

from kxsite.engine.arrays import Rows, Strings
from kxsite.engine.text import wordnet
from kxsite.engine.text.bm25 import Field, KeywordIndex
from kxsite.engine.text.concepts import ConceptIndex, idf
from kxsite.engine.text.hierarchy import Hierarchy
from kxsite.engine.text.query import SplitDescription
from kxsite.engine.text.terms import Terms
from kxsite.engine.text.words import folded
from mediaretrieval.engine.documents import Document, with_pages
from mediaretrieval.engine.ranking.passages import Passages
from mediaretrieval.engine.ranking.siglip_scores import PictureScorer

NAME_WEIGHT = 0.3  # a file's name may say what it shows, but is more often a camera's number
DETAILS_WEIGHT = 0.3
TITLE_WEIGHT = 1.0  # beside the title's part in the page's content


@dataclass
class LibraryIndex:
    """Row i of everything here is the item `ids[i]`."""

    ids: np.ndarray
    keywords: KeywordIndex
    denials: KeywordIndex  # what descriptions say is absent, which `keywords` and the terms leave out
    wording: Strings  # each item's texts, folded, as " one text | another "
    hierarchy: Hierarchy  # over the terms of description and tags together
    concepts: ConceptIndex
    described: Rows  # item → the terms of its description, or of a page's content
    tagged: Rows  # item → the terms of its tags
    tag_names: Strings  # sorted
    item_tags: Rows  # item → positions in `tag_names`
    site_names: Strings
    item_sites: np.ndarray  # positions in `site_names`
    passages: Passages
    sentences: np.ndarray | None = None  # unit rows, or zeros for an item that has no vector
    pictures: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        documents: Sequence[Document],
        sentences: np.ndarray | None = None,
        pictures: np.ndarray | None = None,
        passages: np.ndarray | None = None,
    ) -> "LibraryIndex":
        """`passages` has a sentence vector, or zeros, for each of the documents' `passages` in turn."""
        english = wordnet.load()
        tag_names, item_tags = _tags(documents)
        site_names = sorted({document.site for document in documents})
        splits = [
            SplitDescription(document.content) if document.is_page else SplitDescription.of(document.description)
            for document in documents
        ]
        affirmed, rows = [split.affirmed for split in splits], np.arange(len(documents))
        fields = Terms.of(english, [*([text] for text in affirmed), *(document.tags for document in documents)])
        described, tagged = fields.matrix[: len(documents)], fields.matrix[len(documents) :]
        terms = replace(fields, held=Rows.of(len(documents), *(described + tagged).nonzero()))
        return cls(
            ids=np.array([document.id for document in documents], np.int64),
            keywords=_keywords(documents, affirmed, tag_names, item_tags),
            denials=KeywordIndex.of(len(documents), [each.denied for each in splits], [Field(rows, rows, 1.0)]),
            wording=_wording(documents, tag_names),
            hierarchy=Hierarchy.of(english, terms),
            concepts=ConceptIndex.of(english, terms),
            described=Rows.of(len(documents), *described.nonzero()),
            tagged=Rows.of(len(documents), *tagged.nonzero()),
            tag_names=Strings.of(tag_names),
            item_tags=item_tags,
            site_names=Strings.of(site_names),
            item_sites=np.array([bisect_left(site_names, document.site) for document in documents], np.int32),
            passages=Passages.of(documents, passages),
            sentences=with_pages(documents, sentences, passages),
            pictures=pictures,
        )

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def terms(self) -> Terms:
        return self.hierarchy.terms

    @property
    def is_page(self) -> np.ndarray:
        return self.passages.is_page

    @cached_property
    def descriptions(self) -> Hierarchy:
        """The descriptions alone, which the published methods keep apart from the tags."""
        return replace(self.hierarchy, terms=replace(self.terms, held=self.described))

    @cached_property
    def tags(self) -> Hierarchy:
        return replace(self.hierarchy, terms=replace(self.terms, held=self.tagged))

    @cached_property
    def has_terms(self) -> np.ndarray:
        return self.terms.held.sizes > 0

    @cached_property
    def has_sentence(self) -> np.ndarray:
        return self._filled(self.sentences)

    @cached_property
    def has_picture(self) -> np.ndarray:
        return self._filled(self.pictures)

    @cached_property
    def picture_scorer(self) -> PictureScorer | None:
        if self.pictures is None or not self.has_picture.any():
            return None
        return PictureScorer(self.pictures, self.has_picture)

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

    def _filled(self, vectors: np.ndarray | None) -> np.ndarray:
        return np.zeros(len(self), bool) if vectors is None else np.asarray(vectors.any(axis=1))


def _spelling(tag: str) -> str:
    """Folding drops symbols, and would make one tag of "C", "C#" and "C++"."""
    return folded(tag) + "".join(re.findall(r"[#+]", tag)) if folded(tag) else tag


def _tags(documents: Sequence[Document]) -> tuple[list[str], Rows]:
    names = sorted({tag for document in documents for tag in document.tags})
    position = {name: index for index, name in enumerate(names)}
    pairs = [(row, position[tag]) for row, document in enumerate(documents) for tag in set(document.tags)]
    return names, Rows.of(len(documents), *np.array(pairs, np.int32).reshape(-1, 2).T)


def _keywords(
    documents: Sequence[Document], descriptions: list[str], tag_names: list[str], item_tags: Rows
) -> KeywordIndex:
    count, rows = len(documents), np.arange(len(documents))
    is_page = np.array([document.is_page for document in documents], bool)
    names = ["" if document.is_page else PurePath(document.name).stem for document in documents]
    details = [" ".join(document.details) for document in documents]
    texts = [*descriptions, *names, *(document.title for document in documents), *details, *tag_names]
    fields = [
        # Two fields, so that the length of a description is judged against descriptions and not against pages.
        Field(rows[~is_page], rows[~is_page], 1.0),
        Field(rows[is_page], rows[is_page], 1.0),
        Field(rows, count + rows, NAME_WEIGHT),
        Field(rows, 2 * count + rows, TITLE_WEIGHT),
        Field(rows, 3 * count + rows, DETAILS_WEIGHT),
        Field(item_tags.cell_rows(), 4 * count + item_tags.columns, 1.0),
    ]
    return KeywordIndex.of(count, texts, fields)


def _wording(documents: Sequence[Document], tag_names: list[str]) -> Strings:
    tags = {name: folded(name) for name in tag_names}
    texts = ([*map(folded, _quotable(document)), *map(tags.__getitem__, document.tags)] for document in documents)
    return Strings.of(f" {' | '.join(own)} " for own in texts)


def _quotable(document: Document) -> list[str]:
    return (
        [document.description, document.title, *document.blocks, *document.details]
        if document.is_page
        else [document.description, document.name, *document.details]
    )
