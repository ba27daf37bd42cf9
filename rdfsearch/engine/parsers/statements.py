"""Statements as rows of term numbers, filled by pyoxigraph's parsers."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, islice

import numpy as np
from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize

from kxsite.engine.arrays import firsts, sort_order
from rdfsearch.engine.parsers.expansion import Allowance

TRIPLE_TERMS_UNSUPPORTED = "statements about statements (RDF 1.2 triple terms) are not supported"

_BATCH = 2_000
_POSITION = re.compile(r"^Parser error (?:at|between) line [^:]*: ")


class Statements:
    def __init__(self, file_bytes: int = 0) -> None:
        self._allowance = Allowance(file_bytes)
        self.had_named_graphs = False
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._cells = array("i")

    def __len__(self) -> int:
        return len(self._cells) // 3

    def add(self, quads: Iterable[Quad]) -> None:
        """Add all that a parser yields or, if it raises SyntaxError, nothing."""
        mark = self._mark()
        try:
            for cells in _spelled(iter(quads), self._allowance):
                objects = list(map(_object_alone, cells[2::3]))
                self.had_named_graphs |= objects != cells[2::3]
                cells[2::3] = objects
                self.add_spelled(cells)
        except SyntaxError:
            self._roll_back(mark)
            raise

    def add_canonical(self, lines: bytes) -> bool:
        """Add N-Triples that are already spelled as they are kept, or add nothing and return False.

        Dumps are usually so spelled, and checking each new term once takes half the time of parsing each line.
        """
        mark = self._mark()
        known_terms = len(self._numbers)
        try:
            self.add_spelled(_canonical_cells(lines.decode()))
            _check_spelling(list(islice(reversed(self._numbers), len(self._numbers) - known_terms)))
        except (SyntaxError, ValueError):
            self._roll_back(mark)
            return False
        return True

    def table(self) -> tuple[list[str], np.ndarray]:
        """The terms and the distinct triples, both in order of first appearance."""
        triples = np.frombuffer(self._cells, dtype=np.int32).reshape(-1, 3)
        order, is_first = sort_order(*triples.T), np.empty(len(triples), bool)
        is_first[order] = firsts(*(column[order] for column in triples.T))
        return list(self._numbers), triples[is_first]

    def add_spelled(self, cells: list[str]) -> None:
        """Add terms in canonical spelling, three to a statement."""
        self._cells.fromlist(list(map(self._numbers.__getitem__, cells)))

    def _mark(self) -> tuple[int, int]:
        return len(self._cells), len(self._numbers)

    def _roll_back(self, mark: tuple[int, int]) -> None:
        cells, terms = mark
        del self._cells[cells:]
        while len(self._numbers) > terms:
            self._numbers.popitem()
        self._numbers.default_factory = count(terms).__next__


def cause(error: SyntaxError) -> str:
    """A parser's complaint without its position, which is in a fragment and not in the user's file."""
    return _POSITION.sub("", error.msg)


def _spelled(quads: Iterator[Quad], allowance: Allowance) -> Iterator[list[str]]:
    """Batches of cells, cut from N-Quads text: far quicker than asking each quad for its terms."""
    while text := allowance.spelled(islice(quads, _BATCH)):
        yield _cells(text.decode().split(" .\n")[:-1])


def _cells(lines: list[str]) -> list[str]:
    return [cell for line in lines for cell in line.split(" ", 2)]


def _object_alone(cell: str) -> str:
    """What follows the predicate in an N-Quads line, without the graph's name."""
    if cell.startswith("<<"):
        raise SyntaxError(TRIPLE_TERMS_UNSUPPORTED)
    space = cell.find(" ", cell.rfind('"') + 1)
    return cell if space < 0 else cell[:space]


def _canonical_cells(text: str) -> list[str]:
    *lines, rest = text.split(" .\n")
    cells = _cells(lines)
    if rest or len(cells) != 3 * len(lines):
        raise ValueError("not three terms and a dot on each line")
    if text.startswith('"') or '\n"' in text or any(term[:1] != "<" for term in set(cells[1::3])):
        raise ValueError("a term of the wrong kind for its place")
    return cells


def _check_spelling(terms: list[str]) -> None:
    others = []
    for term in terms:
        if term[:1] == "<" and term[-1] == ">":
            NamedNode(term[1:-1])
        elif term[:1] in ('"', "_") and "\n" not in term:
            others.append(f"<a:s> <a:p> {term} .\n")
        else:
            raise ValueError("not a term")
    text = "".join(others).encode()
    if serialize(parse(text, RdfFormat.N_TRIPLES), format=RdfFormat.N_TRIPLES) != text:
        raise ValueError("not the canonical spelling")
