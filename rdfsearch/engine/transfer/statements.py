"""An entity's graph as words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from kxsite.engine.text.words import words
from rdfsearch.engine.graph.labels import NONE, OTHER_LANGUAGE
from rdfsearch.engine.graph.terms import web_address
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.transfer.preprocessing import kept, token

NAME = ""  # the predicate of the statement that names the entity
MAX_STATEMENTS = 200
MAX_CHARACTERS = 1500  # of one value
MAX_PHRASE_LENGTH = 5  # words; a longer value is prose


@dataclass(frozen=True)
class WordedStatement:
    predicate: str
    value: tuple[str, ...]

    @property
    def is_prose(self) -> bool:
        return len(self.value) > MAX_PHRASE_LENGTH

    @property
    def words(self) -> list[str]:
        """Prose speaks for itself, so the word "description" is left off it."""
        return [*([] if self.is_prose else self.predicate.split()), *self.value]


class Graphs:
    """Reads an index's entities, each once. It grows with use, so it lasts for one job or one search."""

    def __init__(self, index: DatasetIndex, preprocess: bool = True) -> None:
        self.index = index
        self.preprocess = preprocess
        self.statements = cache(self._statements)
        self.tokens = cache(self._tokens)
        self._words = cache(self._words_of)

    def some(self, count: int, seed: int) -> list[int]:
        """Entities in a random order."""
        return np.random.default_rng(seed).permutation(self.index.features.entity_count)[:count].tolist()

    def _statements(self, entity: int) -> list[WordedStatement]:
        """The entity's name comes first."""
        node = self.index.node(entity)
        labels = self.index.labels
        found = [WordedStatement(NAME, self._words(node))]
        for predicate, value in self._values(node):
            if value == labels.description[node] or (value != labels.label[node] and self._is_english(value)):
                found.append(WordedStatement(" ".join(self._words(predicate)), self._words(value)))
        return [found[0], *dict.fromkeys(statement for statement in found[1:] if statement.value)]

    def _tokens(self, entity: int) -> list[list[str]]:
        """Each statement's."""
        return [
            [token(word, self.preprocess) for word in kept(statement.words, self.preprocess)]
            for statement in self.statements(entity)
        ]

    def _values(self, node: int) -> Iterator[tuple[int, int]]:
        """A node that has no name in words stands for the values behind it."""
        graph, labels = self.index.shown, self.index.labels
        for predicate, value in self._about(node):
            is_unnamed = value >= graph.first_blank and labels.label[value] == NONE
            if is_unnamed or not labels.is_worded(graph, value):
                yield from ((predicate, behind) for _, behind in self._about(value) if behind < graph.first_blank)
            else:
                yield predicate, value

    def _about(self, node: int) -> Iterator[tuple[int, int]]:
        graph = self.index.shown
        start, end = graph.subjects.searchsorted(np.array([node, node + 1], graph.subjects.dtype))
        span = slice(start, min(end, start + MAX_STATEMENTS))
        return zip(graph.predicates[span].tolist(), graph.objects[span].tolist(), strict=True)

    def _is_english(self, term: int) -> bool:
        return term >= self.index.graph.literal_count or self.index.labels.language[term] != OTHER_LANGUAGE

    def _words_of(self, term: int) -> tuple[str, ...]:
        graph = self.index.shown
        if term < graph.literal_count and web_address(graph.terms[term]):
            return ()
        return tuple(words(self.index.labels.name(graph, term)[:MAX_CHARACTERS]))
