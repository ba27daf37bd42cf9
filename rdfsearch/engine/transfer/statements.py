"""An entity's graph as words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from kxsite.engine.text.words import words
from rdfsearch.engine.graph.labels import NONE, OTHER_LANGUAGE
from rdfsearch.engine.graph.terms import web_address
from rdfsearch.engine.index.dataset_index import Catalogue
from rdfsearch.engine.transfer.preprocessing import kept, token

NAME = ""  # the predicate of the statement that names the entity
MOST_STATEMENTS = 200
MOST_CHARACTERS = 1500  # of one value
LONGEST_PHRASE = 5  # words; a longer value is prose


@dataclass(frozen=True)
class Statement:
    predicate: str
    value: tuple[str, ...]

    @property
    def is_prose(self) -> bool:
        return len(self.value) > LONGEST_PHRASE

    @property
    def words(self) -> list[str]:
        """Prose speaks for itself, so the word "description" is left off it."""
        return [*([] if self.is_prose else self.predicate.split()), *self.value]


class Graphs:
    """Reads a catalogue's entities, each once. It grows with use, so it lasts for one job or one search."""

    def __init__(self, catalogue: Catalogue, preprocess: bool = True) -> None:
        self.catalogue = catalogue
        self.preprocess = preprocess
        self.statements = cache(self._statements)
        self.tokens = cache(self._tokens)
        self._words = cache(self._words_of)

    def some(self, count: int, seed: int) -> list[int]:
        """Entities in a random order."""
        return np.random.default_rng(seed).permutation(self.catalogue.features.entity_count)[:count].tolist()

    def _statements(self, entity: int) -> list[Statement]:
        """The entity's name comes first."""
        node = self.catalogue.node(entity)
        labels = self.catalogue.labels
        found = [Statement(NAME, self._words(node))]
        for predicate, value in self._values(node):
            if value == labels.description[node] or (value != labels.label[node] and self._is_english(value)):
                found.append(Statement(" ".join(self._words(predicate)), self._words(value)))
        return [found[0], *dict.fromkeys(statement for statement in found[1:] if statement.value)]

    def _tokens(self, entity: int) -> list[list[str]]:
        """Each statement's."""
        return [
            [token(word, self.preprocess) for word in kept(statement.words, self.preprocess)]
            for statement in self.statements(entity)
        ]

    def _values(self, node: int) -> Iterator[tuple[int, int]]:
        """A node that has no name in words stands for the values behind it."""
        graph, labels = self.catalogue.shown, self.catalogue.labels
        for predicate, value in self._about(node):
            is_unnamed = value >= graph.first_blank and labels.label[value] == NONE
            if is_unnamed or not labels.is_worded(graph, value):
                yield from ((predicate, behind) for _, behind in self._about(value) if behind < graph.first_blank)
            else:
                yield predicate, value

    def _about(self, node: int) -> Iterator[tuple[int, int]]:
        graph = self.catalogue.shown
        start, end = graph.subjects.searchsorted(np.array([node, node + 1], graph.subjects.dtype))
        span = slice(start, min(end, start + MOST_STATEMENTS))
        return zip(graph.predicates[span].tolist(), graph.objects[span].tolist(), strict=True)

    def _is_english(self, term: int) -> bool:
        return term >= self.catalogue.graph.literal_count or self.catalogue.labels.language[term] != OTHER_LANGUAGE

    def _words_of(self, term: int) -> tuple[str, ...]:
        graph = self.catalogue.shown
        if term < graph.literal_count and web_address(graph.terms[term]):
            return ()
        return tuple(words(self.catalogue.labels.name(graph, term)[:MOST_CHARACTERS]))
