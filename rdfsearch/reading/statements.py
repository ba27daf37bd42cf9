"""Statements as rows of term numbers, filled by pyoxigraph's parsers."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, islice

import numpy as np
from pyoxigraph import Quad, RdfFormat, serialize

TRIPLE_TERMS_UNSUPPORTED = "statements about statements (RDF 1.2 triple terms) are not supported"

_BATCH = 10_000
_TRIPLE_TERM = re.compile(r"^\S+ \S+ <<\(", re.MULTILINE)
_POSITION = re.compile(r"^Parser error (?:at|between) line [^:]*: ")


class Statements:
    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._cells = array("i")

    def __len__(self) -> int:
        return len(self._cells) // 3

    def add(self, quads: Iterable[Quad]) -> None:
        """Add all that a parser yields or, if it raises SyntaxError, nothing."""
        before = len(self._cells)
        try:
            for lines in _spelled(iter(quads)):
                cells = [cell for line in lines for cell in line.split(" ", 2)]
                self._cells.fromlist(list(map(self._numbers.__getitem__, cells)))
        except SyntaxError:
            del self._cells[before:]
            raise

    def table(self) -> tuple[list[str], np.ndarray]:
        """The terms in use and the distinct triples, both in order of first appearance."""
        cells = np.frombuffer(self._cells, dtype=np.int32)
        spellings = list(self._numbers)
        used = np.zeros(len(spellings), dtype=bool)
        used[cells] = True
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        renumbered = np.zeros(len(spellings), dtype=np.int32)
        renumbered[used] = [numbers[_without_graph(spellings[old])] for old in np.flatnonzero(used).tolist()]
        return list(numbers), _distinct(renumbered[cells].reshape(-1, 3))


def cause(error: SyntaxError) -> str:
    """A parser's complaint without its position, which is in a fragment and not in the user's file."""
    return _POSITION.sub("", error.msg)


def _spelled(quads: Iterator[Quad]) -> Iterator[list[str]]:
    """Batches of N-Quads lines without their dots: far quicker than asking each quad for its terms."""
    while text := (serialize(islice(quads, _BATCH), format=RdfFormat.N_QUADS) or b"").decode():
        if "<<(" in text and _TRIPLE_TERM.search(text):
            raise SyntaxError(TRIPLE_TERMS_UNSUPPORTED)
        yield text.split(" .\n")[:-1]


def _without_graph(cell: str) -> str:
    """The object alone, from what follows the predicate in an N-Quads line."""
    space = cell.find(" ", cell.rfind('"') + 1)
    return cell if space < 0 else cell[:space]


def _distinct(triples: np.ndarray) -> np.ndarray:
    order = np.lexsort((triples[:, 2], triples[:, 0].astype(np.int64) << 32 | triples[:, 1]))
    ranked = triples[order]
    first = np.ones(len(triples), dtype=bool)
    first[order[1:]] = (ranked[1:] != ranked[:-1]).any(axis=1)
    return triples[first]
