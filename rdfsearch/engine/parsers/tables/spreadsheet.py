"""A CSV file, a TSV file or a workbook: which of its tables are read."""

import re
from dataclasses import dataclass
from functools import cached_property

from kxsite.engine.formats.table_reader import Table, TableError, read_tables
from kxsite.engine.text.words import folded
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.statements import Statements
from rdfsearch.engine.parsers.tables.choices import Choices, ColumnKind
from rdfsearch.engine.parsers.tables.columns import Column, name_parts
from rdfsearch.engine.parsers.tables.conversion import Converter
from rdfsearch.engine.parsers.tables.guide import Guide
from rdfsearch.engine.parsers.tables.identity import TableIdentity
from rdfsearch.engine.parsers.tables.layout import columns_of, stacked
from rdfsearch.engine.parsers.tables.preview import TablePreview
from rdfsearch.engine.parsers.tables.recognition import SourceTables
from rdfsearch.engine.parsers.tables.reshaping import Reshaper
from rdfsearch.engine.parsers.tables.subjects import namespace_of

_ABOUT_THE_DATA = re.compile(
    r"(?i)read ?me|notes?|legend|about|info|instructions|metadata|(data )?dictionary|lists|lookups?"
)
_GLOSSARY = re.compile(
    r"(?i).*\b(gloss\w+|terms|terminology|definitions?|abbreviations|codes|references?|sources|literat\w+|lexique"
    r"|bibliogra\w+|vocabular\w+|legende?|leyenda|begriffe|abkürzungen|erläuterungen|quellen|glosario|woordenlijst)\b.*"
)
_MEANING = "definition|meaning|explanation|bedeutung|erklarung|signification|definicion|significado|citation"
_NAMING = (ColumnKind.NAME, ColumnKind.IDENTIFIER, ColumnKind.IRI)
_UNTITLED = re.compile(r"(?i)(sheet|tabelle|feuil|hoja|blad|foglio|table|page) ?\d*")


@dataclass(eq=False)
class _ParsedTable:
    table: Table
    title: str
    identity: TableIdentity
    notes: Notes
    columns: list[Column]
    lines: list[int]
    shape: Reshaper
    was_read: bool | None  # in the last version

    @cached_property
    def explains_words(self) -> bool:
        """Whether it is a glossary or the like, by its title or its headings."""
        terms = (
            column.is_headed(f"terms?|words?|wort|mot|begriff|terme|termino|{_MEANING}") for column in self.columns
        )
        kinds = [column.kind for column in self.columns]
        has_words = self.columns[0].share(str.islower) > 0.5 and kinds == [ColumnKind.NAME, ColumnKind.DESCRIPTION]
        return bool(_GLOSSARY.fullmatch(self.table.title)) or has_words or (len(kinds) < 5 and any(terms))

    @cached_property
    def names(self) -> list[list[str]]:
        """Each row's names and codes, folded. Numbers are left out, since unrelated tables both count from 1."""
        columns = [column.said for column in self.columns if column.kind in (*_NAMING, ColumnKind.OTHER_NAME)]
        columns += [[" ".join(row) for row in zip(*parts, strict=True)]] if (parts := self._name_parts) else []
        rows = zip(*columns, strict=True) if columns else [()] * len(self.lines)
        return [[folded(name) for name in row if name and not name.isdecimal()] for row in rows]

    @property
    def _name_parts(self) -> list[list[str]]:
        return [column.said for column in name_parts([c for c in self.columns if c.kind != ColumnKind.IGNORED])]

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
        tables = read_tables(name, data, as_format_1=source.as_format_1)
    except TableError as error:
        raise Unreadable(str(error)) from error
    sheets = _parsed(name, tables, namespace_of(base), source)
    if not sheets:
        return []
    main = max(sheets, key=lambda sheet: _rank(sheet, source.as_format_1))
    if not main.lines:
        raise Unreadable("it has a header but no rows under it")
    wanted = [sheet for sheet in sheets if _is_wanted(sheet, main, source.as_format_1)]
    _name_groups([sheet for sheet in wanted if _has_same_columns(sheet, main)])
    previews, known_as = {}, dict[str, str]()
    for sheet in sorted(sheets, key=lambda sheet: sheet is not main):
        if sheet in wanted:
            own = {} if _has_same_columns(sheet, main) and sheet.labels(*_NAMING) == main.labels(*_NAMING) else known_as
            converter = Converter(sheet.columns, sheet.lines, sheet.identity, sheet.notes, own)
            preview = converter.convert(sheet.title, sheet.table.separator, statements)
            previews[sheet] = sheet.shape.shown_in(preview)
            if sheet is main and wanted[1:] and not source.as_format_1:
                known_as = _terms_by_name(main, converter.subjects.terms)
        else:
            previews[sheet] = _left_out(sheet)
    for sheet in sheets:
        notes.include(sheet.notes)
    return [previews[sheet] for sheet in sheets]


def _parsed(name: str, tables: list[Table], base: str, source: SourceTables) -> list[_ParsedTable]:
    parts = []
    for table in tables:
        place = f"{name}, worksheet “{table.title}”" if tables[1:] else name
        if not source.had_table(place) and (guide := Guide.of(place, table)):
            source.guides.append(guide)
            continue
        for number, part in enumerate(stacked(table), 1):
            notes = Notes(title := f"{place}, table {number}" if number > 1 else place)
            notes.repeat(part.notes)
            parts.append((part, title, notes, Reshaper(*columns_of(part, notes), part.line, source)))
    recognised = source.recognise([(title, shape.likeliest_columns) for _, title, _, shape in parts])
    sheets = []
    for (part, title, notes, shape), (known, choices) in zip(parts, recognised, strict=True):
        was_read = known.was_read
        columns, lines = shape.read(known, choices, notes)
        identity = source.identify(known, choices, columns, base)
        identity.decide(part.separator, notes)
        sheets.append(_ParsedTable(part, title, identity, notes, columns, lines, shape, was_read))
    return sheets


def _rank(sheet: _ParsedTable, as_format_1: bool) -> tuple[int, ...]:
    """The main table has the highest."""
    is_data = not _ABOUT_THE_DATA.fullmatch(sheet.table.title)
    if as_format_1:
        return is_data, len(sheet.lines)
    has_taxa = any(column.is_latin for column in sheet.columns if column.kind in (*_NAMING, ColumnKind.OTHER_NAME))
    is_list = bool(sheet.lines) and is_data
    return is_list, sheet.was_read is not False, not sheet.explains_words, has_taxa, len(sheet.lines)


def _is_wanted(sheet: _ParsedTable, main: _ParsedTable, as_format_1: bool) -> bool:
    """A worksheet of instructions, or of the colours that a drop-down offers, lists nothing that people search for.

    One that was read may have edits, and a curator may rely on one that was left out, so neither changes lightly.
    """
    if sheet.choices.wanted is not None or sheet is main:
        return sheet.choices.wanted is not False
    if not sheet.lines or _ABOUT_THE_DATA.fullmatch(sheet.table.title):
        return False
    is_headed_alike = bool(sheet.labels(*_NAMING) & main.labels(*_NAMING)) or _has_same_columns(sheet, main)
    if as_format_1 or sheet.was_read is not None:
        return bool(sheet.was_read) or (is_headed_alike and (as_format_1 or not sheet.explains_words))
    names = {name for row in main.names for name in row}
    shared = sum(not names.isdisjoint(row) for row in sheet.names)
    is_on_same_things = 2 * shared > min(len(sheet.lines), len(main.lines))
    return is_on_same_things or (is_headed_alike and (main.explains_words or not sheet.explains_words))


def _terms_by_name(main: _ParsedTable, terms: list[str]) -> dict[str, str]:
    """Without the names that several things share."""
    found: dict[str, str] = {}
    for names, term in zip(main.names, terms, strict=True):
        for name in names:
            found[name] = term if found.get(name, term) == term else ""
    return found


def _left_out(sheet: _ParsedTable) -> TablePreview:
    sheet.identity.subjects(sheet.columns, sheet.lines, sheet.notes, {})  # so that the next version recognises it
    cause = "as you chose" if sheet.choices.wanted is False else "since it does not list the same kind of thing"
    sheet.notes = Notes(sheet.title)
    sheet.notes.skipped(f"the table is left out, {cause}. You can include it on the file's page", sheet.table.line)
    return TablePreview(sheet.title, len(sheet.lines), is_read=False)


def _has_same_columns(sheet: _ParsedTable, main: _ParsedTable) -> bool:
    return 2 * len(sheet.labels() & main.labels()) > len(main.labels())


def _name_groups(sheets: list[_ParsedTable]) -> None:
    """Where beetles and moths each have a worksheet, only its title says which a row is."""
    for sheet in sheets if len({sheet.table.title for sheet in sheets}) > 1 else []:
        if not _UNTITLED.fullmatch(sheet.table.title) and "worksheet" not in sheet.labels():
            kind = sheet.choices.kind_of("Worksheet") or ColumnKind.ONE_VALUE
            sheet.columns.append(Column("Worksheet", [sheet.table.title] * len(sheet.lines), "Worksheet", kind))
