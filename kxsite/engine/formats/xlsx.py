"""What an XLSX file shows, as rows of text. Hidden worksheets, rows and columns are left out."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

from kxsite.engine.formats.archives import MAX_EXPANSION, MAX_MEMBERS, MIB, count_zip_entries
from kxsite.engine.formats.csv_writer import Verbatim

ALWAYS_ALLOWED_BYTES = 16 * MIB
MAX_ROWS = 1_048_576  # as in Excel
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
# A formula with no result. Spreadsheet programs always store one; scripts that write XLSX often do not.
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f\b[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')

_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)\s(?=[^<>]*\bhidden\s*=\s*["'](?:1|true)["'])([^<>]*)>""")
_POSITION = re.compile(rb"""\b(r|min|max)\s*=\s*["'](\d{1,7})["']""")


@dataclass
class Worksheet:
    title: str
    rows: list[tuple[int, list[str]]]  # with their numbers
    hidden_rows: list[int]  # the numbers of those that had something in them
    hidden_columns: list[str]  # and their letters


class WorkbookError(Exception):
    pass


@dataclass
class _Budget:
    """Cells and letters cost nothing in the file where they are left out, merged or shared."""

    cells: int
    letters: int

    def spend(self, cells: int, letters: int = 0) -> None:
        self.cells -= cells
        self.letters -= letters
        if self.cells < 0:
            raise WorkbookError("it has too many cells; delete the unused rows and columns, or save it as CSV")
        if self.letters < 0:
            raise WorkbookError("its cells hold too much text; split it into smaller files")


def sheets(data: bytes, max_bytes: int, max_cells: int, with_hidden: bool = False) -> list[Worksheet]:
    """A fraction that was stored as a number, not as text, is `Verbatim`."""
    try:
        _check(data, min(max_bytes, max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * len(data))))
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of each feature that it could not save again
            return _read(data, _Budget(max_cells, max_bytes), with_hidden)
    except WorkbookError:
        raise
    except Exception as error:  # openpyxl reports damage with almost every built-in exception
        raise WorkbookError(f"the workbook is damaged or incomplete ({error})") from error


def _check(data: bytes, max_bytes: int) -> None:
    if count_zip_entries(io.BytesIO(data)) > MAX_MEMBERS:
        raise WorkbookError(f"it has more than {MAX_MEMBERS:,} parts")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if not any(part.filename.startswith("xl/") for part in parts):
            raise WorkbookError("it is not an Excel workbook; save it as .xlsx or CSV")
        if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
            raise WorkbookError("it uses an unusual compression method; save it again in a spreadsheet program")
        # All parts count, since a sheet may have any name.
        if sum(part.file_size for part in parts) > max_bytes:
            raise WorkbookError(f"it unpacks to more than {max_bytes // MIB} MiB; save it as CSV, or split it")
        for part in parts:
            _check_stated_size(archive, part)


def _check_stated_size(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    """openpyxl reads some parts whole, for which zipfile inflates up to a gigabyte before it looks at the size."""
    roomier = copy(part)
    roomier.file_size += 1
    with archive.open(roomier) as stream:
        if len(stream.read(roomier.file_size)) > part.file_size:
            raise zipfile.BadZipFile(f"{part.filename} is larger than it says")


def _read(data: bytes, budget: _Budget, with_hidden: bool) -> list[Worksheet]:
    import openpyxl  # a quarter of a second, which most commands need not pay

    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    return [_worksheet(sheet, budget, with_hidden) for sheet in visible]


def _worksheet(sheet: Any, budget: _Budget, with_hidden: bool) -> Worksheet:
    from openpyxl.cell.read_only import EMPTY_CELL

    # The read-only mode, which alone keeps memory bounded, has no public way to merged ranges, formulas or hiding.
    with sheet._get_source() as source:
        markup = source.read()
    if formula := _UNCALCULATED.search(markup):
        raise WorkbookError(
            f"the formula in {formula[1].decode()} of “{sheet.title}” has no result; "
            "open the workbook in a spreadsheet program and save it again"
        )
    sheet.reset_dimensions()  # some programs state a wrong size, and openpyxl would cut the sheet to it
    rows: list[list[str]] = []
    for cells in sheet.iter_rows():
        if len(rows) == MAX_ROWS:
            raise WorkbookError(f"“{sheet.title}” has more than {MAX_ROWS:,} rows; save it as CSV")
        rows.append(["" if cell is EMPTY_CELL else _text(cell.value, cell.number_format) for cell in cells])
        budget.spend(len(cells) + 1, sum(map(len, filter(None, rows[-1]))))
    _fill_down(rows, map(bytes.decode, _MERGED.findall(markup)), budget)
    return _without(sheet.title, rows, *_hidden(b"" if with_hidden else markup, max(map(len, rows), default=0)))


def _hidden(markup: bytes, width: int) -> tuple[set[int], set[int]]:
    """The numbers of the hidden rows and columns."""
    rows, spans = set(), []
    for element, attributes in _HIDDEN.findall(markup) if b"hidden" in markup else []:
        position = {name: int(number) for name, number in _POSITION.findall(attributes)}
        if element == b"col":
            spans.append((position[b"min"], min(position[b"max"], width)))
        elif b"r" in position:
            rows.add(position[b"r"])
        else:
            raise WorkbookError("it hides rows without saying which; save it again in a spreadsheet program")
    columns: set[int] = set()
    end = 0
    for first, last in sorted(spans):
        columns.update(range(max(first, end + 1), last + 1))
        end = max(end, last)
    return rows, columns


def _without(title: str, rows: list[list[str]], hidden_rows: set[int], hidden_columns: set[int]) -> Worksheet:
    from openpyxl.utils import get_column_letter

    shown = [(number, cells) for number, cells in enumerate(rows, 1) if number not in hidden_rows]
    filled: set[int] = set()
    for _, cells in shown if hidden_columns else []:
        filled.update(at for at, cell in enumerate(cells, 1) if cell and at in hidden_columns)
        cells[:] = [cell for at, cell in enumerate(cells, 1) if at not in hidden_columns]
    left_out = [number for number in sorted(hidden_rows) if 0 < number <= len(rows) and any(rows[number - 1])]
    return Worksheet(title, shown, left_out, list(map(get_column_letter, sorted(filled))))


def _fill_down(rows: list[list[str]], merged: Iterable[str], budget: _Budget) -> None:
    """A cell that is merged over several rows speaks for each of them, but only the first stores it."""
    from openpyxl.worksheet.cell_range import CellRange

    ends: dict[int, int] = {}  # by column, the last row that is merged so far
    for area in sorted(map(CellRange, merged), key=lambda area: area.min_row):
        column = area.min_col - 1
        if area.min_row <= ends.get(column, 0) or area.min_row > len(rows) or column >= len(rows[area.min_row - 1]):
            continue
        ends[column] = area.max_row
        first, *others = rows[area.min_row - 1 : area.max_row]
        budget.spend(len(others))
        for row in filter(any, others):
            budget.spend(max(0, column + 1 - len(row)), len(first[column]))
            row.extend([""] * (column + 1 - len(row)))
            row[column] = first[column]


def _text(value: object, number_format: str | None) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if number_format and re.search(r"[0#] ?%", number_format):
            return Verbatim(f"{value * 100:.13g}%")
        case int() if number_format and not number_format.strip("0"):
            return str(value).zfill(len(number_format))  # an identifier such as 0042
        case float():
            return Verbatim(f"{value:.15g}")  # as many digits as a spreadsheet shows
        case datetime():
            return value.date().isoformat() if value.time() == time() else value.isoformat()
    return str(value)
