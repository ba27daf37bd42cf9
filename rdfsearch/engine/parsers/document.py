"""One file, read."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from pyoxigraph import NamedNode

from kxsite.engine.formats.report import Note
from rdfsearch.engine.parsers import iris
from rdfsearch.engine.parsers.blanks import with_content_keys
from rdfsearch.engine.parsers.detect import is_table, normalized, reader_for
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.statements import Statements, cause
from rdfsearch.engine.parsers.tables.preview import TablePreview
from rdfsearch.engine.parsers.tables.recognition import SourceTables
from rdfsearch.engine.parsers.tables.spreadsheet import read_spreadsheet

# .invalid is reserved, so these IRIs can never name somebody else's page.
DEFAULT_BASE = "https://kx.invalid/data/"


@dataclass(frozen=True)
class ParsedFile:
    terms: list[str]  # in canonical N-Triples spelling
    triples: np.ndarray  # int32, (n, 3): distinct rows of indices into terms
    notes: list[Note]
    format: str  # empty if the file could not be read as any
    tables: list[TablePreview] = field(default_factory=list)

    @classmethod
    def of(cls, statements: Statements, notes: Notes, format: str, tables: Iterable[TablePreview] = ()) -> "ParsedFile":
        terms, triples = statements.table()
        return cls(with_content_keys(terms, triples), triples, notes.listed(), format, list(tables))


def read(name: str, data: bytes, base: str, source: SourceTables | None = None) -> ParsedFile:
    """Take every statement that `data` clearly makes. Bad input gives notes, never an exception."""
    statements, notes, format_name = Statements(len(data)), Notes(name), ""
    tables: list[TablePreview] = []
    source = source or SourceTables()
    guides = len(source.guides)
    try:
        if is_table(name, data):
            tables = read_spreadsheet(name, data, valid_base(base), source, statements, notes)
            format_name = "Table"
        else:
            data = normalized(data)
            format_name = reader_for(data)(data, valid_base(base), statements, notes)
    except Unreadable as error:
        statements, notes = Statements(), Notes(name)
        notes.skipped(str(error))
    except SyntaxError as error:
        notes.skipped(f"the rest of the file: {cause(error)}")
    if not statements and not source.guides[guides:] and not any(note.action == "skipped" for note in notes.listed()):
        notes.skipped("it holds no statements, only prefixes or other declarations")
    return ParsedFile.of(statements, notes, format_name, tables)


def valid_base(base: str) -> str:
    try:
        return NamedNode(iris.encoded(base)).value
    except ValueError as error:
        raise Unreadable(f"the base {base} is not an absolute IRI such as https://example.org/") from error
