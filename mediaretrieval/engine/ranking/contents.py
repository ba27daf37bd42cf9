"""The part of a library's index that each item has to itself, so that an edit is read without reading the rest."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from kxsite.engine.arrays import Rows, Strings
from kxsite.engine.text import wordnet
from kxsite.engine.text.bm25 import Field
from kxsite.engine.text.query import SplitDescription
from kxsite.engine.text.terms import Terms
from kxsite.engine.text.words import folded
from mediaretrieval.engine.documents import Document, awaiting_vectors, with_pages
from mediaretrieval.engine.ranking.passages import Passages
from mediaretrieval.engine.ranking.siglip_scores import PictureScorer
from mediaretrieval.engine.ranking.stems import stems_by_field, stems_of_each
from mediaretrieval.engine.splice import Bags, Splice, rows_of

# The fields of `Contents.stems` in order. A description's length is judged against descriptions and not against pages.
FIELD_WEIGHTS = {
    "name": 0.3,  # a file's name may say what it shows, but is more often a camera's number
    "title": 1.0,  # beside the title's part in the page's content
    "details": 0.3,
    "tags": 1.0,
    "description": 1.0,
    "content": 1.0,
}


@dataclass
class Contents:
    """Row i of everything here is the item `ids[i]`."""

    ids: np.ndarray
    stems: Bags
    denied_stems: Bags  # what descriptions say is absent, which `stems` and the terms leave out
    held_terms: Bags  # of the description, or of a page's content; and of that and the tags together
    senses: Rows  # term → synsets
    wording: Strings  # each item's texts, folded, as " one text | another "
    tags: Bags
    sites: Bags  # each item has one, which may be empty
    passages: Passages
    sentences: np.ndarray | None  # unit rows, or zeros for an item that has no vector
    picture_scorer: PictureScorer | None
    awaiting: np.ndarray  # whether an item lacks a vector that it could have

    @classmethod
    def read(
        cls,
        documents: Sequence[Document],
        sentences: np.ndarray | None = None,
        pictures: np.ndarray | None = None,
        passages: np.ndarray | None = None,
    ) -> "Contents":
        """`passages` has a sentence vector, or zeros, for each of the documents' `passages` in turn."""
        splits = [
            SplitDescription(document.content) if document.is_page else SplitDescription.of(document.description)
            for document in documents
        ]
        affirmed, tags = [split.affirmed for split in splits], Bags.of(document.tags for document in documents)
        terms = Terms.of(wordnet.load(), [*([text] for text in affirmed), *(document.tags for document in documents)])
        described, tagged = terms.matrix[: len(documents)], terms.matrix[len(documents) :]
        return Contents(
            ids=np.array([document.id for document in documents], np.int64),
            stems=_stems(documents, affirmed, tags),
            denied_stems=stems_of_each([split.denied for split in splits]),
            held_terms=Bags(terms.names, [rows_of(held.astype(bool)) for held in (described, described + tagged)]),
            senses=terms.senses,
            wording=_wording(documents, tags.names.unpacked),
            tags=tags,
            sites=Bags.of([document.site] for document in documents),
            passages=Passages.of(documents, passages),
            sentences=with_pages(documents, sentences, passages),
            picture_scorer=PictureScorer.of(pictures) if pictures is not None and pictures.any() else None,
            awaiting=awaiting_vectors(documents, sentences, pictures, passages),
        )

    @property
    def terms(self) -> Terms:
        return Terms(self.held_terms.names, self.held_terms.fields[1], self.senses)

    def spliced(self, new: "Contents", changed: Collection[int]) -> "Contents":
        """`new` has those of the changed items that are to be in the result. Both are in the order of their ids."""
        splice = Splice.by_id(self.ids, new.ids, changed)
        held_terms, of_terms = splice.bags(self.held_terms, new.held_terms)
        return Contents(
            ids=splice.array(self.ids, new.ids),
            stems=splice.bags(self.stems, new.stems)[0],
            denied_stems=splice.bags(self.denied_stems, new.denied_stems)[0],
            held_terms=held_terms,
            senses=of_terms.rows(self.senses, new.senses),
            wording=splice.strings(self.wording, new.wording),
            tags=splice.bags(self.tags, new.tags)[0],
            sites=splice.bags(self.sites, new.sites)[0],
            passages=self.passages.spliced(new.passages, splice),
            sentences=splice.vectors(self.sentences, new.sentences),
            picture_scorer=PictureScorer.spliced(self.picture_scorer, new.picture_scorer, splice),
            awaiting=splice.array(self.awaiting, new.awaiting),
        )


def _stems(documents: Sequence[Document], descriptions: list[str], tags: Bags) -> Bags:
    count, rows, (item_tags,) = len(documents), np.arange(len(documents)), tags.fields
    is_page = np.array([document.is_page for document in documents], bool)
    names = ["" if document.is_page else PurePath(document.name).stem for document in documents]
    details = [" ".join(document.details) for document in documents]
    texts = [*descriptions, *names, *(document.title for document in documents), *details, *tags.names.unpacked]
    held = {
        "description": (rows[~is_page], rows[~is_page]),
        "content": (rows[is_page], rows[is_page]),
        "name": (rows, count + rows),
        "title": (rows, 2 * count + rows),
        "details": (rows, 3 * count + rows),
        "tags": (item_tags.cell_rows(), 4 * count + item_tags.columns),
    }
    return stems_by_field(count, texts, [Field(*held[name], weight) for name, weight in FIELD_WEIGHTS.items()])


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
