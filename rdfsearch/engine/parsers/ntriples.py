"""N-Triples and N-Quads, read in chunks so that a bad line slows only its own.

Both are so nearly Turtle that every file of the family starts here, and what is not a line of theirs is passed on.
"""

import re
from collections.abc import Iterator

from pyoxigraph import RdfFormat, parse

from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.statements import Statements
from rdfsearch.engine.parsers.turtle import read_turtle
from rdfsearch.engine.parsers.turtle_tokens import has_triple_terms, tokens, with_valid_iri

_CHUNK_BYTES = 2**16
# After such a line, later lines no longer stand alone: a directive, a brace, a long string left open.
_TURTLE_ONLY = re.compile(
    rb"""\s*+(?:@?(?i:prefix|base)\b|[^"'{]*+\{(?![^<>]*+>)|[^"]*+\"\"\"(?!.*\"\"\")|[^"']*+'''(?!.*'''))"""
)


def read_lines(data: bytes, base: str, statements: Statements, notes: Notes) -> str:
    """Read a file of the Turtle family, and return the name of its format."""
    is_turtle = _LineReader(data, base, statements, notes).read()
    if statements.had_named_graphs:
        return "TriG" if is_turtle else "N-Quads"
    return "Turtle" if is_turtle else "N-Triples"


class _LineReader:
    def __init__(self, data: bytes, base: str, statements: Statements, notes: Notes) -> None:
        self.data = data
        self.base = base
        self.statements = statements
        self.notes = notes
        self.is_canonical = True
        # Consecutive lines that do not parse alone: faults, or one Turtle statement.
        self.leftover: list[bytes] = []
        self.leftover_line = 1

    def read(self) -> bool:
        """Read the file, and return whether it turned out to be Turtle."""
        for offset, number, chunk in _chunks(self.data):
            if not self.leftover and self._add_chunk(chunk):
                continue
            for line in chunk.splitlines(keepends=True):
                if not self._take_line(line, number):
                    self._pass_on(self.data[offset:])
                    return True
                offset += len(line)
                number += line.endswith(b"\n")
        self._pass_on()
        return False

    def _add_chunk(self, chunk: bytes) -> bool:
        if self.is_canonical and self.statements.add_canonical(chunk):
            return True
        added = self._add(chunk)
        # Valid but spelled otherwise: the rest of the file will be too.
        self.is_canonical &= not added
        return added

    def _take_line(self, line: bytes, number: int) -> bool:
        if not self.leftover:
            self.leftover_line = number
        before = len(self.statements)
        is_read = self._add(line)
        if not is_read and not self.statements.had_named_graphs and _TURTLE_ONLY.match(line):
            return False
        if (is_read and len(self.statements) > before) or (not is_read and self._add_repaired(line, number)):
            self._pass_on()
        elif self.leftover or not is_read:
            self.leftover.append(line)
        return True

    def _add(self, lines: bytes) -> bool:
        if has_triple_terms(lines):
            return False
        try:
            self.statements.add(parse(lines, RdfFormat.N_QUADS))
        except SyntaxError:
            return False
        return True

    def _add_repaired(self, line: bytes, number: int) -> bool:
        repairs = Notes("")
        scanned = tokens(line.decode(errors="surrogateescape"), number)
        text = " ".join(with_valid_iri(token, repairs) for token in scanned)
        if not repairs.listed() or not self._add(text.encode(errors="surrogatepass")):
            return False
        for repair in repairs.listed():
            self.notes.repaired(repair.message, number)
        return True

    def _pass_on(self, rest: bytes = b"") -> None:
        if text := b"".join(self.leftover) + rest:
            read_turtle(text, self.base, self.statements, self.notes, self.leftover_line)
        self.leftover = []


def _chunks(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Runs of whole lines, each with its offset and the number of its first line."""
    offset, number = 0, 1
    while offset < len(data):
        end = data.find(b"\n", offset + _CHUNK_BYTES) + 1 or len(data)
        chunk = data[offset:end]
        yield offset, number, chunk
        offset, number = end, number + chunk.count(b"\n")
