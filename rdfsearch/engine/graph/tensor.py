"""The subject × predicate × object tensor: three integer columns over a sorted dictionary of terms."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kxsite.engine.arrays import Strings, distinct, expand_ranges, firsts, pack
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
        seen: dict[str, int] = {}
        parts = [np.empty((0, 3), np.int32)]
        for document in documents:
            numbers = np.array([seen.setdefault(term, len(seen)) for term in document.terms], np.int32)
            parts.append(numbers[document.triples])
        terms = sorted(seen)
        position = np.empty(len(terms), np.int32)
        position[list(map(seen.__getitem__, terms))] = np.arange(len(terms))
        return cls(Strings.of(terms), _keys(terms), *_columns(position[np.concatenate(parts)]))

    def edited(self, added: Collection[Statement], retracted: Collection[Statement]) -> "Graph":
        """The graph that a file with these changes would give. Terms are numbered afresh."""
        old = self.terms.unpacked
        places = {term: bisect_left(old, term) for statement in added for term in statement}
        new = sorted(term for term, at in places.items() if old[at : at + 1] != [term])
        numbers = places | {term: len(old) + at for at, term in enumerate(new)}
        kept = np.column_stack([self.subjects, self.predicates, self.objects])[~self.among(retracted)]
        more = np.array([[numbers[term] for term in statement] for statement in added], np.int32).reshape(-1, 3)
        triples = np.concatenate([kept, more])
        order = np.insert(np.arange(len(old)), [places[term] for term in new], len(old) + np.arange(len(new)))
        order = order[np.bincount(triples.ravel(), minlength=len(order))[order] > 0]
        position = np.empty(len(old) + len(new), np.int32)
        position[order] = np.arange(len(order))
        terms = Strings.of(map([*old, *new].__getitem__, order.tolist()))
        return Graph(terms, np.concatenate([self.keys, _keys(new)])[order], *_columns(position[triples]))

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


def _keys(terms: list[str]) -> np.ndarray:
    return np.frombuffer(b"".join(map(key_of, terms)), "<u8")


def _columns(triples: np.ndarray) -> np.ndarray:
    """Rows of term numbers as three columns, sorted and without repeats."""
    triples = triples[np.lexsort((triples[:, 2], pack(triples[:, 0], triples[:, 1])))]
    return triples[firsts(*triples.T)].T.copy()
