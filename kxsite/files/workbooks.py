"""The visible worksheets of an XLSX file, as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from kxsite.files.spreadsheets import Verbatim

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
# A formula with no result. Spreadsheet programs always store one; scripts that write XLSX often do not.
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f\b[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')

Sheet = tuple[str, Iterator[tuple[int, list[str]]]]


class WorkbookError(Exception):
    pass


def sheets(data: bytes, max_bytes: int, max_cells: int) -> list[Sheet]:
    """Each sheet's title and numbered rows. A fraction that was stored as a number, not as text, is `Verbatim`."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check(archive, max_bytes)
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of each feature that it could not save again
            return _read(data, max_cells)
    except WorkbookError:
        raise
    except Exception as error:  # openpyxl reports damage with almost every built-in exception
        raise WorkbookError(f"the workbook is damaged or incomplete ({error})") from error


def _check(archive: zipfile.ZipFile, max_bytes: int) -> None:
    if not any(name.startswith("xl/") for name in archive.namelist()):
        raise WorkbookError("it is not an Excel workbook; save it as .xlsx or CSV")
    if sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(".xml")) > max_bytes:
        raise WorkbookError(f"it unpacks to more than {max_bytes // 2**20} MiB; save it as CSV, or split it")


def _read(data: bytes, max_cells: int) -> list[Sheet]:
    import openpyxl  # a quarter of a second, which most commands need not pay

    found: list[Sheet] = []
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "visible":
            rows = _rows(sheet, max_cells)
            max_cells -= sum(map(len, rows))
            found.append((sheet.title, enumerate(rows, 1)))
    return found


def _rows(sheet: Any, max_cells: int) -> list[list[str]]:
    # The read-only mode, which alone keeps memory bounded, has no public way to merged ranges or to formulas.
    with sheet._get_source() as source:
        markup = source.read()
    if formula := _UNCALCULATED.search(markup):
        raise WorkbookError(
            f"the formula in {formula[1].decode()} of “{sheet.title}” has no result; "
            "open the workbook in a spreadsheet program and save it again"
        )
    sheet.reset_dimensions()  # some programs state a wrong size, and openpyxl would cut the sheet to it
    rows = []
    for cells in sheet.iter_rows():
        max_cells -= len(cells) + 1
        if max_cells < 0:
            raise WorkbookError("it has too many cells; delete the unused rows and columns, or save it as CSV")
        rows.append([_text(cell.value, cell.number_format) for cell in cells])
    for merged in _MERGED.findall(markup):
        _fill_down(rows, merged.decode())
    return rows


def _fill_down(rows: list[list[str]], merged: str) -> None:
    """A cell that is merged over several rows speaks for each of them, but only the first stores it."""
    from openpyxl.worksheet.cell_range import CellRange

    area = CellRange(merged)
    column = area.min_col - 1
    spanned = rows[area.min_row - 1 : area.max_row]
    if not spanned or column >= len(spanned[0]):
        return
    for row in filter(any, spanned[1:]):
        row.extend([""] * (column + 1 - len(row)))
        row[column] = spanned[0][column]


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
