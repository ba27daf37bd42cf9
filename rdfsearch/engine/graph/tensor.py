"""The subject × predicate × object tensor: three integer columns over a sorted dictionary of terms."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np

from kxsite.engine.arrays import Strings, distinct, expand_ranges, firsts, sort_order
from rdfsearch.engine.graph.terms import key_of
from rdfsearch.engine.parsers.document import ParsedFile

Statement = tuple[str, str, str]

FREE_COPIES = 1_000_000


def copy_budget(size: int) -> int:
    """How many values the nodes that entities share may pass on to them in all, where the input has this size.

    Ordinary data stays far below it. Without it, memory would grow with the square of a file's size.
    """
    return FREE_COPIES + 10 * size


@dataclass
class Graph:
    """Distinct statements, sorted by subject. Sorting the terms puts the literals first and the blank nodes last."""

    terms: Strings
    keys: np.ndarray
    subjects: np.ndarray
    predicates: np.ndarray
    objects: np.ndarray

    @classmethod
    def of(cls, documents: Iterable[ParsedFile]) -> "Graph":
        seen: dict[str, int] = defaultdict(count().__next__)
        parts = [np.empty((0, 3), np.int32)]
        for document in documents:
            parts.append(np.fromiter(map(seen.__getitem__, document.terms), np.int32)[document.triples])
        terms = list(seen)
        ordered, _, position = Strings.of([]).merged(terms)
        keys = np.empty(len(terms), "<u8")
        keys[position] = np.frombuffer(b"".join(map(key_of, terms)), "<u8")
        return cls(ordered, keys, *_columns(position[np.concatenate(parts)]))

    @classmethod
    def union(cls, graphs: Sequence["Graph"]) -> "Graph":
        """Only the terms of the smaller graphs are looked at, so that a little is quickly added to much."""
        *smaller, largest = sorted(graphs, key=lambda graph: len(graph.terms))
        if not any(map(len, smaller)):
            return largest
        seen: dict[str, int] = {}
        numbers = [[seen.setdefault(term, len(seen)) for term in graph.terms.unpacked] for graph in smaller]
        terms, own_places, new_places = largest.terms.merged(list(seen))
        keys, parts = np.empty(len(terms), largest.keys.dtype), []
        for graph, places in [(largest, own_places), *zip(smaller, map(new_places.__getitem__, numbers), strict=True)]:
            keys[places] = graph.keys
            parts.append(places[np.stack([graph.subjects, graph.predicates, graph.objects])])
        return cls(terms, keys, *_columns(np.concatenate(parts, axis=1).T))

    def edited(self, added: Collection[Statement], retracted: Collection[Statement]) -> "Graph":
        """The graph that a file with these changes would give. Terms are numbered afresh."""
        numbers = {term: at for at, term in enumerate({term for statement in added for term in statement})}
        triples = np.array([[numbers[term] for term in statement] for statement in added], np.int32).reshape(-1, 3)
        more = Graph.of([ParsedFile(list(numbers), triples, [], "")])
        return Graph.union([self.where(~self.among(retracted)).without_unused_terms(), more])

    def without_unused_terms(self) -> "Graph":
        columns = np.stack([self.subjects, self.predicates, self.objects])
        terms, renumbered = self.terms.used_by(columns)
        return Graph(terms, self.keys[self.mask(columns)], *renumbered)

    def numbers_in(self, other: "Graph") -> np.ndarray:
        """Each term's number in another graph, or -1."""
        numbers = np.full(len(self.terms), -1, np.int32)
        if len(other.terms):
            found = other._by_key.take(other.keys[other._by_key].searchsorted(self.keys[self._by_key]), mode="clip")
            numbers[self._by_key] = np.where(other.keys[found] == self.keys[self._by_key], found, -1)
        return numbers

    def where(self, kept: np.ndarray) -> "Graph":
        """Some of the statements, over the same numbering of terms."""
        return replace(self, subjects=self.subjects[kept], predicates=self.predicates[kept], objects=self.objects[kept])

    def __len__(self) -> int:
        return len(self.subjects)

    @cached_property
    def literal_count(self) -> int:
        return self.terms.starting('"').stop

    @cached_property
    def first_blank(self) -> int:
        return self.terms.starting("_:").start

    @cached_property
    def used_predicates(self) -> dict[int, str]:
        return {number: self.terms[number] for number in distinct(self.predicates).tolist()}

    @cached_property
    def _by_key(self) -> np.ndarray:
        return np.argsort(self.keys)

    def key(self, term: int) -> str:
        return f"{self.keys[term]:016x}"

    def with_key(self, key: str) -> int | None:
        try:
            wanted = np.uint64(int(key, 16))
        except (ValueError, OverflowError):
            return None
        at = self.keys.searchsorted(wanted, sorter=self._by_key)
        return int(self._by_key[at]) if at < len(self.keys) and self.keys[self._by_key[at]] == wanted else None

    def mask(self, terms: np.ndarray | list[int]) -> np.ndarray:
        chosen = np.zeros(len(self.terms), bool)
        chosen[terms] = True
        return chosen

    def using(self, predicates: Iterable[str]) -> np.ndarray:
        """Which statements have one of these predicates."""
        numbers = [number for number in map(self.terms.find, predicates) if number is not None]
        return self.mask(numbers)[self.predicates]

    def about(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The statements about some nodes, as (index into `nodes`, statement)."""
        return expand_ranges(*self.spans(nodes))

    def spans(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each node's statements start and end."""
        nodes = nodes.astype(self.subjects.dtype)  # or numpy converts the whole column instead
        return np.searchsorted(self.subjects, nodes), np.searchsorted(self.subjects, nodes, "right")

    def span_of(self, namespace: str) -> list[int]:
        """Where the statements about a namespace's nodes start and end."""
        nodes = self.terms.starting(f"<{namespace}")
        return np.searchsorted(self.subjects, np.array([nodes.start, nodes.stop], np.int32)).tolist()

    def among(self, statements: Collection[Statement]) -> np.ndarray:
        """Which of the graph's statements are one of these."""
        numbers = {term: self.terms.find(term) for term in {term for statement in statements for term in statement}}
        known = (row for statement in statements if None not in (row := [numbers[term] for term in statement]))
        wanted = np.array(list(known), np.int32).reshape(-1, 3)
        which, near = self.about(wanted[:, 0])
        found = np.zeros(len(self), bool)
        found[near[(self.predicates[near] == wanted[which, 1]) & (self.objects[near] == wanted[which, 2])]] = True
        return found

    def spelled(self, statements: np.ndarray) -> list[Statement]:
        columns = (column[statements].tolist() for column in (self.subjects, self.predicates, self.objects))
        return [(self.terms[s], self.terms[p], self.terms[o]) for s, p, o in zip(*columns, strict=True)]


def _columns(triples: np.ndarray) -> np.ndarray:
    """Rows of term numbers as three columns, sorted and without repeats."""
    columns = triples.T.take(sort_order(*triples.T), axis=1)
    return columns.compress(firsts(*columns), axis=1)
