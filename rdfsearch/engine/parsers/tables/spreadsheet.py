"""A CSV, TSV or XLSX file: which of its tables are read."""

import re
from dataclasses import dataclass

from kxsite.engine.formats.table_reader import Table, TableError, read_tables
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.statements import Statements
from rdfsearch.engine.parsers.tables.choices import Choices, ColumnKind
from rdfsearch.engine.parsers.tables.columns import Column
from rdfsearch.engine.parsers.tables.conversion import Converter
from rdfsearch.engine.parsers.tables.guide import Guide
from rdfsearch.engine.parsers.tables.identity import TableIdentity
from rdfsearch.engine.parsers.tables.layout import columns_of, stacked
from rdfsearch.engine.parsers.tables.preview import TablePreview
from rdfsearch.engine.parsers.tables.recognition import SourceTables

_ABOUT_THE_DATA = re.compile(
    r"(?i)read ?me|notes?|legend|about|info|instructions|metadata|(data )?dictionary|lists|lookups?"
)
_UNTITLED = re.compile(r"(?i)(sheet|tabelle|feuil|hoja|blad|foglio|table|page) ?\d*")


@dataclass(eq=False)
class _ParsedTable:
    table: Table
    title: str
    identity: TableIdentity
    notes: Notes
    columns: list[Column]
    lines: list[int]

    @property
    def choices(self) -> Choices:
        return self.identity.choices

    def labels(self, *kinds: ColumnKind) -> set[str]:
        """Of the columns of these kinds, or of all that are read."""
        return {
            c.label.casefold() for c in self.columns if c.kind in kinds or (not kinds and c.kind != ColumnKind.IGNORED)
        }


def read_spreadsheet(
    name: str, data: bytes, base: str, source: SourceTables, statements: Statements, notes: Notes
) -> list[TablePreview]:
    try:
        tables = read_tables(name, data, with_hidden=source.as_format_1)
    except TableError as error:
        raise Unreadable(str(error)) from error
    sheets = _parsed(name, tables, base if base.endswith(("/", "#", ":")) else f"{base}/", source)
    if not sheets:
        return []
    main = max(sheets, key=lambda sheet: (not _ABOUT_THE_DATA.fullmatch(sheet.table.title), len(sheet.lines)))
    if not main.lines:
        raise Unreadable("it has a header but no rows under it")
    wanted = [sheet for sheet in sheets if _is_wanted(sheet, main)]
    _name_groups([sheet for sheet in wanted if _has_same_columns(sheet, main)])
    previews = []
    for sheet in sheets:
        if sheet in wanted:
            converter = Converter(sheet.columns, sheet.lines, sheet.identity, sheet.notes)
            previews.append(converter.convert(sheet.title, sheet.table.separator, statements))
        else:
            previews.append(TablePreview(sheet.title, len(sheet.lines), is_read=False))
            cause = "as you chose" if sheet.choices.wanted is False else "since it does not list the same kind of thing"
            sheet.identity.subjects(
                sheet.columns, sheet.lines, sheet.notes
            )  # so that it is recognised in the next version
            sheet.notes = Notes(sheet.title)
            sheet.notes.skipped(
                f"the table is left out, {cause}. You can include it on the file's page", sheet.table.line
            )
        notes.include(sheet.notes)
    return previews


def _parsed(name: str, tables: list[Table], base: str, source: SourceTables) -> list[_ParsedTable]:
    parts = []
    for table in tables:
        place = f"{name}, worksheet “{table.title}”" if tables[1:] else name
        if not source.had_table(place) and (guide := Guide.of(place, table)):
            source.guides.append(guide)
            continue
        for number, part in enumerate(stacked(table), 1):
            notes = Notes(title := f"{place}, table {number}" if number > 1 else place)
            for note in part.notes:
                (notes.skipped if note.action == "skipped" else notes.repaired)(note.message, note.line)
            parts.append((part, title, notes, *columns_of(part, notes)))
    identities = source.recognise([(title, columns) for _, title, _, columns, _ in parts], base)
    sheets = []
    for (part, title, notes, columns, lines), identity in zip(parts, identities, strict=True):
        identity.decide(notes)
        sheets.append(_ParsedTable(part, title, identity, notes, columns, lines))
    return sheets


def _is_wanted(sheet: _ParsedTable, main: _ParsedTable) -> bool:
    """A worksheet of instructions, or of the colours that a drop-down offers, lists nothing that people search for."""
    if sheet.choices.wanted is not None or sheet is main:
        return sheet.choices.wanted is not False
    naming = (ColumnKind.NAME, ColumnKind.IDENTIFIER, ColumnKind.IRI)
    is_related = bool(sheet.labels(*naming) & main.labels(*naming)) or _has_same_columns(sheet, main)
    return is_related and bool(sheet.lines) and not _ABOUT_THE_DATA.fullmatch(sheet.table.title)


def _has_same_columns(sheet: _ParsedTable, main: _ParsedTable) -> bool:
    return 2 * len(sheet.labels() & main.labels()) > len(main.labels())


def _name_groups(sheets: list[_ParsedTable]) -> None:
    """Where beetles and moths each have a worksheet, only its title says which a row is."""
    for sheet in sheets if len({sheet.table.title for sheet in sheets}) > 1 else []:
        if not _UNTITLED.fullmatch(sheet.table.title) and "worksheet" not in sheet.labels():
            kind = sheet.choices.kind_of("Worksheet") or ColumnKind.ONE_VALUE
            sheet.columns.append(Column("Worksheet", [sheet.table.title] * len(sheet.lines), "Worksheet", kind))
