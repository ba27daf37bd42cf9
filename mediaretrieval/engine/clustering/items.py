"""What clustering knows of a library."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kxsite.engine.text.lexicon import WordNet
from kxsite.engine.text.terms import Terms
from mediaretrieval.engine.documents import Document, with_pages


@dataclass(frozen=True)
class Items:
    wordnet: WordNet
    documents: list[Document]  # oldest first
    sentences: np.ndarray | None  # a unit row for each document, or zeros where it has none yet
    pictures: np.ndarray | None

    @classmethod
    def of(
        cls,
        wordnet: WordNet,
        documents: Iterable[Document],
        sentences: np.ndarray | None = None,
        pictures: np.ndarray | None = None,
        passages: np.ndarray | None = None,
    ) -> "Items":
        """`passages` has a sentence vector, or zeros, for each of the documents' `passages` in turn."""
        documents = list(documents)
        return cls(wordnet, documents, with_pages(documents, sentences, passages), pictures)

    @property
    def ids(self) -> list[int]:
        return [document.id for document in self.documents]

    @cached_property
    def is_page(self) -> np.ndarray:
        return np.array([document.is_page for document in self.documents], bool)

    @cached_property
    def descriptions(self) -> Terms:
        """Of a page, its content."""
        return Terms.of(self.wordnet, ([document.content or document.description] for document in self.documents))

    @cached_property
    def tags(self) -> Terms:
        """None of a page, since SEB compares contents alone."""
        return Terms.of(self.wordnet, (() if document.is_page else document.tags for document in self.documents))

    def only(self, rows: np.ndarray) -> "Items":
        if len(rows) == len(self.documents):
            return self
        sentences, pictures = (None if view is None else view[rows] for view in (self.sentences, self.pictures))
        return Items(self.wordnet, [self.documents[row] for row in rows], sentences, pictures)
