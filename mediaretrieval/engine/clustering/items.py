"""What clustering knows of a library."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kxsite.engine.text.lexicon import WordNet
from kxsite.engine.text.terms import Terms
from mediaretrieval.engine.documents import Entry, with_pages


@dataclass(frozen=True)
class Items:
    wordnet: WordNet
    entries: list[Entry]  # oldest first
    sentences: np.ndarray | None  # a unit row for each entry, or zeros where it has none yet
    pictures: np.ndarray | None

    @classmethod
    def of(
        cls,
        wordnet: WordNet,
        entries: Iterable[Entry],
        sentences: np.ndarray | None = None,
        pictures: np.ndarray | None = None,
        passages: np.ndarray | None = None,
    ) -> "Items":
        """`passages` has a sentence vector, or zeros, for each of the entries' `passages` in turn."""
        entries = list(entries)
        return cls(wordnet, entries, with_pages(entries, sentences, passages), pictures)

    @property
    def ids(self) -> list[int]:
        return [entry.id for entry in self.entries]

    @cached_property
    def is_page(self) -> np.ndarray:
        return np.array([entry.is_page for entry in self.entries], bool)

    @cached_property
    def descriptions(self) -> Terms:
        """Of a page, its content."""
        return Terms.of(self.wordnet, ([entry.content or entry.description] for entry in self.entries))

    @cached_property
    def tags(self) -> Terms:
        """None of a page, since SEB compares contents alone."""
        return Terms.of(self.wordnet, (() if entry.is_page else entry.tags for entry in self.entries))

    def only(self, rows: np.ndarray) -> "Items":
        if len(rows) == len(self.entries):
            return self
        sentences, pictures = (None if view is None else view[rows] for view in (self.sentences, self.pictures))
        return Items(self.wordnet, [self.entries[row] for row in rows], sentences, pictures)
