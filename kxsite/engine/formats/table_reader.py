"""CSV files, TSV files and workbooks as people save them: one header, and rows of text."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from statistics import median_high, median_low

from kxsite.engine.formats import ods, xls, xlsx
from kxsite.engine.formats.csv_writer import Verbatim
from kxsite.engine.formats.report import Note
from kxsite.engine.formats.text import decoded
from kxsite.engine.formats.workbook import Budget, ShownAsMonth, WorkbookError, Worksheet, checked_parts

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
MAX_BYTES = 256 * 2**20
MAX_CELLS = 20_000_000
MAX_COLUMNS = 16_384  # as in a worksheet
MAX_CELL_LENGTH = 10_000_000  # a region's outline can take millions of characters
_SEPARATORS = "\t;,|"  # of two that fit equally well, the one that is rarer in prose
_SAMPLED_ROWS = 200
_EXCEL_SEPARATOR = re.compile(r'"?sep=([^\r\n])"?(?=[\r\n])')
_PLAIN_SPACES = str.maketrans({"\ufeff": "", "\u200b": "", "\xa0": " ", "\u202f": " "})
_CODE_FENCE = re.compile(r"\A```\w*(?=[\r\n])|(?<=[\r\n])```\s*\Z")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in what was copied from a terminal
_BINARY = re.compile(rb"[\x01-\x08\x0e-\x1a]")
_SPACED_BY_R = re.compile(r'"[^"\r\n]*"( "[^"\r\n]*")+[\r\n]')  # the header of write.table, by default
_SOUND_CELL = re.compile(r' *+(?:"(?:[^"]|"")*+"|(?!").*)')
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_STORED = (Verbatim, ShownAsMonth)  # cells that a workbook has as values, so that nobody typed their text

HeaderTest = Callable[[list[str]], bool]

csv.field_size_limit(MAX_CELL_LENGTH)  # process-wide


class TableError(Exception):
    """Why a file gives no table, in words for whoever supplied it."""


@dataclass(frozen=True)
class Row:
    line: int  # where it starts in a text file, or its number in a worksheet
    cells: list[str]


@dataclass(frozen=True)
class Table:
    header: list[str]  # empty over a column that has no name
    rows: list[Row]  # each as wide as the header
    notes: list[Note]
    line: int  # of the header
    above: list[Row]
    title: str = ""  # of a worksheet
    separator: str = ""  # of a text file


def read_table(name: str, data: bytes, is_header: HeaderTest = lambda cells: False) -> Table:
    """The table in a file: that of the worksheet which has the header, or else of the longest."""
    tables = read_tables(name, data, is_header)
    chosen = max(tables, key=lambda table: (is_header(table.header), len(table.rows)))
    others = [table.title for table in tables if table is not chosen]
    notes = [Note("skipped", name, f"the worksheet “{title}”: only “{chosen.title}” is read") for title in others]
    notes += [Note("skipped", name, "it stands above the header", row.line) for row in chosen.above]
    return replace(chosen, notes=sorted(notes + chosen.notes, key=lambda note: note.line or 0))


def read_tables(
    name: str, data: bytes, is_header: HeaderTest = lambda cells: False, as_format_1: bool = False
) -> list[Table]:
    """Every table in a file. A header is the first row that `is_header` knows, or else the first that spans it.

    `as_format_1` reads it as the first release did, whose hidden cells and misread letters may be in stored IRIs.
    """
    if len(data) > MAX_BYTES:
        raise TableError(f"it is larger than {MAX_BYTES // 2**20} MiB; split it into smaller files")
    if data.startswith((b"PK\x03\x04", _OLD_OFFICE)):
        tables = [
            replace(_table(name, rows, _left_out(name, sheet), is_header), title=sheet.title)
            for sheet, rows in _worksheets(data, with_hidden=as_format_1)
        ]
    else:
        rows, notes, separator = _text_rows(name, _text(data, as_format_1), is_header)
        rows = rows if as_format_1 else _with_row_names_headed(rows)
        tables = [replace(_table(name, rows, notes, is_header), separator=separator)] if rows else []
    if not tables:
        raise TableError("it is empty")
    return tables


def _table(name: str, rows: list[Row], notes: list[Note], is_header: HeaderTest) -> Table:
    start = _header_position(rows, is_header)
    header, width = rows[start].cells, len(rows[start].cells)
    _check_size(width * (len(rows) - start - 1))
    kept = []
    for row in rows[start + 1 :]:
        if any(row.cells[width:]):
            message = f"it has {_reach(row)} cells and the header {width}; put quotes round a cell that has a separator"
            notes.append(Note("skipped", name, message, row.line))
        elif row.cells != header:  # files that were pasted together repeat it
            kept.append(row)
    width = max(map(_reach, [rows[start], *kept]))  # without the empty columns that trailing separators make
    kept = [Row(row.line, _padded(row.cells, width)) for row in kept]
    return Table(header[:width], kept, notes, rows[start].line, rows[:start])


def _worksheets(data: bytes, with_hidden: bool) -> Iterator[tuple[Worksheet, list[Row]]]:
    try:
        found = _sheets(data, Budget(MAX_CELLS, MAX_BYTES), with_hidden)
    except WorkbookError as error:
        raise TableError(str(error)) from error
    except Exception as error:  # openpyxl and xlrd report damage with almost every built-in exception
        raise TableError(f"the workbook is damaged or incomplete ({error})") from error
    cells = 0
    for sheet in found:
        if rows := list(_filled(sheet.rows)):
            width = max(map(_reach, rows))
            _check_size(cells := cells + width * len(rows))
            yield sheet, [Row(row.line, _padded(row.cells, width)) for row in rows]


def _sheets(data: bytes, budget: Budget, with_hidden: bool) -> list[Worksheet]:
    if data.startswith(_OLD_OFFICE):
        return xls.sheets(data, budget)
    parts = checked_parts(data, MAX_BYTES)
    if any(part.startswith("xl/") for part in parts):
        return xlsx.sheets(data, budget, with_hidden)
    if {"mimetype", "content.xml"} <= parts:
        return ods.sheets(data, budget)
    raise WorkbookError("it is not a workbook; save it as .xlsx, .ods or CSV")


def _left_out(name: str, sheet: Worksheet) -> list[Note]:
    advice = "was never calculated, so its 0 is left out; recalculate the workbook in a spreadsheet program and save it"
    notes = [Note("skipped", name, f"the formula in “{cell}” {advice}", row) for row, cell in sheet.uncalculated]
    for noun, hidden in (("row", sheet.hidden_rows), ("column", sheet.hidden_columns)):
        if hidden:
            listed = ", ".join(map(str, hidden[:10])) + (f" and {len(hidden) - 10:,} more" if hidden[10:] else "")
            subject = f"{noun}s {listed} are" if hidden[1:] else f"{noun} {listed} is"
            notes.append(
                Note("skipped", name, f"{subject} hidden in the workbook, so left out; unhide what you want read")
            )
    return notes


def _text(data: bytes, as_format_1: bool) -> str:
    if b"\0" in data and json.detect_encoding(data).startswith("utf-8"):  # as opposed to UTF-16, which is full of them
        if _BINARY.search(data.rstrip(b"\0\x1a")):
            raise TableError("it is not a CSV file, a TSV file or a workbook; save it as “CSV UTF-8”")
        data = data.replace(b"\0", b"")  # which databases pad their texts with
    if as_format_1:
        from bs4 import UnicodeDammit  # it would slow down every import's start

        text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup
    else:
        text = decoded(data)
    return _CODE_FENCE.sub("", (text or "").replace("\0", "").rstrip("\x1a"))


def _text_rows(name: str, text: str, is_header: HeaderTest) -> tuple[list[Row], list[Note], str]:
    # Counted first, as the reader takes a whole line in one go and gives nothing to count for an empty one.
    _check_size(max(map(text.count, _SEPARATORS)) + max(map(text.count, "\r\n")))
    if declared := _EXCEL_SEPARATOR.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = " " if _SPACED_BY_R.match(text) else _separator(text, is_header)
    text, repaired = _with_stray_quotes_kept(text) if separator == "\t" and '"' in text else (text, [])
    notes = [Note("repaired", name, "a quotation mark that encloses no cell was read as text", at) for at in repaired]
    return list(_filled(_records(text, separator, strict=True))), notes, separator


def _with_stray_quotes_kept(text: str) -> tuple[str, list[int]]:
    """Most programs write TSV without quoting. A mark opens no cell of several lines if the next line is a row too."""
    lines = re.split(r"\r\n?|\n", text)
    filled = [at for at, line in enumerate(lines) if line]
    counts = [lines[at].count("\t") for at in filled[:_SAMPLED_ROWS]]
    tabs, repaired = max(median_high(counts), counts[0]), []
    is_within_quotes = False
    for at, following in zip(filled, [*filled[1:], filled[-1]], strict=True):
        cells = lines[at].split("\t") if '"' in lines[at] else []
        if not is_within_quotes and all(map(_SOUND_CELL.fullmatch, cells)):
            continue
        if is_within_quotes or not lines[at].count("\t") == lines[following].count("\t") == tabs > 0:
            is_within_quotes ^= lines[at].count('"') % 2 == 1
        else:
            lines[at] = "\t".join(c if _SOUND_CELL.fullmatch(c) else '"{}"'.format(c.replace('"', '""')) for c in cells)
            repaired.append(at + 1)
    return "\n".join(lines), repaired


def _with_row_names_headed(rows: list[Row]) -> list[Row]:
    """R writes no heading over its row names, so its header is one cell short. A title may be too, over a header."""
    if len(rows) < 2:
        return rows
    (header, first, *others), width = rows, len(rows[0].cells) + 1
    if not all(header.cells) or any(len(row.cells) != width for row in rows[1:]):
        return rows
    if len({row.cells[0] for row in rows[1:]}) < len(rows) - 1 or not any(row.cells[-1] for row in rows[1:]):
        return rows
    below = [{row.cells[at] for row in others[:_SAMPLED_ROWS]} for at in range(width)]
    over_numbers = [cell for cell, cells in zip(first.cells, below, strict=True) if any(map(_is_number, cells))]
    is_data = any(map(_is_number, over_numbers)) or any(map(set.__contains__, below, first.cells))
    if width == 2:
        is_data = is_data and " " not in header.cells[0]
    elif not over_numbers:  # R's headings have no spaces, and a title with separators in it has
        is_data = is_data or not any(" " in cell for cell in header.cells)
    return [Row(header.line, ["", *header.cells]), *rows[1:]] if is_data and first.line == header.line + 1 else rows


def _separator(text: str, is_header: HeaderTest) -> str:
    """The character that best splits the file's start into a header and rows. A single column gets a tab."""
    return max(_SEPARATORS, key=lambda separator: _fit(text, separator, is_header))


def _fit(text: str, separator: str, is_header: HeaderTest) -> tuple[bool, float, int]:
    """Whether the header is a known one, the share of rows that fit under it, and its width."""
    rows: list[Row] = []
    with suppress(TableError):  # the rows before a fault still show the separator, so that the fault can be named
        rows.extend(islice(_filled(_records(text, separator, strict=False)), _SAMPLED_ROWS))
    if not rows:
        return False, 0, 0
    start = _header_position(rows, is_header)
    header = rows[start].cells
    fitting = sum(1 < len(row.cells) <= len(header) or (1 < _reach(row) <= len(header)) for row in rows[start:])
    if start and (fitting < 2 or 2 * fitting <= len(rows) - start) and not is_header(header):
        return False, 0, 0  # a stray comma in a single column
    return len(header) > 1 and is_header(header), fitting / len(rows), len(header) if fitting else 1


def _records(text: str, separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict)
    line, count = 1, 0
    try:
        for cells in reader:
            _check_size(count := count + len(cells))
            if strict and any(cells[MAX_COLUMNS:]):
                raise TableError(f"line {line}: it has more than {MAX_COLUMNS:,} columns")
            yield line, cells[:MAX_COLUMNS]
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise TableError(
                f"line {line}: a cell is longer than {MAX_CELL_LENGTH:,} characters, or its quotation mark never closes"
            ) from error
        raise TableError(
            f"line {line}: a cell opens a quotation mark that does not close at its end ({error}); "
            'put quotes round the whole cell and double those inside it, as in "a ""big"" dog"'
        ) from error


def _filled(records: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, cells in records:
        clean = [cell if isinstance(cell, _STORED) else _plain(cell).strip() for cell in cells]
        if any(clean):
            yield Row(line, clean)


def _plain(cell: str) -> str:
    if cell.isascii() and cell.isprintable():
        return cell
    return unicodedata.normalize("NFC", _COLOUR_CODE.sub("", cell).translate(_PLAIN_SPACES))


def _header_position(rows: list[Row], is_header: HeaderTest) -> int:
    if (known := _known_header(rows, is_header)) is not None:
        return known
    sample = rows[:_SAMPLED_ROWS]
    sample = [row for row in sample if _count(row) > 1] or sample
    reach = median_low(map(_reach, sample))
    count = median_low(map(_count, sample))
    # A first column, of row names or numbers, often has no heading. If others lack one, a second header row follows.
    spanning = (row for row in sample if _reach(row) >= reach and _count(row) + (not row.cells[0]) >= count)
    first = next(spanning, sample[0])
    if _reach(sample[0]) >= reach and any(map(_is_number, first.cells)):
        first = sample[0]  # what follows is data, so this is the header after all
    return rows.index(first)


def _known_header(rows: list[Row], is_header: HeaderTest) -> int | None:
    return next((position for position, row in enumerate(rows[:_SAMPLED_ROWS]) if is_header(row.cells)), None)


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?[\d.,]+", cell) is not None


def _count(row: Row) -> int:
    return sum(map(bool, row.cells))


def _reach(row: Row) -> int:
    """The number of a row's last filled column."""
    return max(column for column, cell in enumerate(row.cells, 1) if cell)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TableError(f"it has more than {MAX_CELLS:,} cells; split it into smaller files")
