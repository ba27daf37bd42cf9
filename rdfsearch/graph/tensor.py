"""The subject × predicate × object tensor: three integer columns over a sorted dictionary of terms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kxsite.files.arrays import Strings, distinct, firsts, pack, spread
from rdfsearch.graph.terms import key_of
from rdfsearch.reading import Document

LINES_A_CHUNK = 20_000


@dataclass
class Graph:
    """Distinct statements, sorted by subject. Sorting the terms puts the literals first and the blank nodes last."""

    terms: Strings
    keys: np.ndarray
    subjects: np.ndarray
    predicates: np.ndarray
    objects: np.ndarray

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Graph":
        seen: dict[str, int] = {}
        parts = [np.empty((0, 3), np.int32)]
        for document in documents:
            numbers = np.array([seen.setdefault(term, len(seen)) for term in document.terms], np.int32)
            parts.append(numbers[document.triples])
        terms = sorted(seen)
        position = np.empty(len(terms), np.int32)
        position[list(map(seen.__getitem__, terms))] = np.arange(len(terms))
        triples = position[np.concatenate(parts)]
        triples = triples[np.lexsort((triples[:, 2], pack(triples[:, 0], triples[:, 1])))]
        subjects, predicates, objects = triples[firsts(*triples.T)].T.copy()
        keys = np.frombuffer(b"".join(map(key_of, terms)), "<u8")
        return cls(Strings.of(terms), keys, subjects, predicates, objects)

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

    def key(self, term: int) -> str:
        return f"{self.keys[term]:016x}"

    def with_key(self, key: str) -> int | None:
        try:
            found = np.flatnonzero(self.keys == np.uint64(int(key, 16)))
        except (ValueError, OverflowError):
            return None
        return int(found[0]) if len(found) else None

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
        nodes = nodes.astype(self.subjects.dtype)  # or numpy converts the whole column instead
        return spread(np.searchsorted(self.subjects, nodes), np.searchsorted(self.subjects, nodes, "right"))

    def ntriples(self) -> Iterator[str]:
        terms = self.terms.unpacked
        for start in range(0, len(self), LINES_A_CHUNK):
            chunk = slice(start, start + LINES_A_CHUNK)
            columns = (self.subjects[chunk].tolist(), self.predicates[chunk].tolist(), self.objects[chunk].tolist())
            yield "".join(f"{terms[s]} {terms[p]} {terms[o]} .\n" for s, p, o in zip(*columns, strict=True))
