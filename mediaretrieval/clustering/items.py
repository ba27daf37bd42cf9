"""What clustering knows of a library."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from kxsite.language.lexicon import WordNet
from kxsite.language.terms import Terms


class Annotated(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def description(self) -> str: ...
    @property
    def tags(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class Items:
    wordnet: WordNet
    entries: list[Annotated]  # oldest first
    descriptions: Terms
    tags: Terms
    sentences: np.ndarray | None  # a unit row for each entry, or zeros where it has none yet
    pictures: np.ndarray | None

    @classmethod
    def of(
        cls,
        wordnet: WordNet,
        entries: Iterable[Annotated],
        sentences: np.ndarray | None = None,
        pictures: np.ndarray | None = None,
        passages: np.ndarray | None = None,
    ) -> "Items":
        """`passages` has a sentence vector, or zeros, for each of the entries' `passages` in turn."""
        entries = list(entries)
        descriptions = Terms.of(wordnet, ([entry.description] for entry in entries))
        tags = Terms.of(wordnet, (entry.tags for entry in entries))
        return cls(wordnet, entries, descriptions, tags, sentences, pictures)

    @property
    def ids(self) -> list[int]:
        return [entry.id for entry in self.entries]
