"""What an XLSX file shows, as rows of text. Hidden worksheets, rows and columns are left out."""

import io
import re
import warnings
import zipfile
from dataclasses import replace
from typing import Any

from kxsite.engine.formats.workbook import MAX_ROWS, Budget, WorkbookError, Worksheet, cell_text, fill_down, without

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
# A formula with no result. Spreadsheet programs always store one; scripts that write XLSX often do not.
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f\b[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_CALCULATED = re.compile(rb'<c r="(\w+)"[^<>]*><f\b(?:[^<>]*/>|[^<>]*>[^<]*</f>)<v>([^<]*)</v>')
# Such scripts ask for this. openpyxl reports it for every workbook that does not deny it.
_CALCULATE_ON_LOAD = re.compile(rb'fullCalcOnLoad="(?:1|true)"')

_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)\s(?=[^<>]*\bhidden\s*=\s*["'](?:1|true)["'])([^<>]*)>""")
_POSITION = re.compile(rb"""\b(r|min|max)\s*=\s*["'](\d{1,7})["']""")


def sheets(data: bytes, budget: Budget, with_hidden: bool) -> list[Worksheet]:
    import openpyxl  # a quarter of a second, which most commands need not pay

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        settings = archive.read("xl/workbook.xml") if "xl/workbook.xml" in archive.namelist() else b""
    awaits_calculation = _CALCULATE_ON_LOAD.search(settings) is not None
    with warnings.catch_warnings(action="ignore"):  # openpyxl warns of each feature that it could not save again
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        return [_worksheet(sheet, budget, with_hidden, awaits_calculation) for sheet in visible]


def _worksheet(sheet: Any, budget: Budget, with_hidden: bool, awaits_calculation: bool) -> Worksheet:
    from openpyxl.cell.read_only import EMPTY_CELL
    from openpyxl.utils import coordinate_to_tuple
    from openpyxl.worksheet.cell_range import CellRange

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
        rows.append(["" if cell is EMPTY_CELL else cell_text(cell.value, cell.number_format) for cell in cells])
        budget.spend(len(cells) + 1, sum(map(len, filter(None, rows[-1]))))
    placeholders = {name: coordinate_to_tuple(name) for name in (_placeholders(markup) if awaits_calculation else [])}
    for row, column in placeholders.values():
        rows[row - 1][column - 1] = ""
    merged = (CellRange(area.decode()) for area in _MERGED.findall(markup))
    fill_down(rows, ((area.min_row, area.max_row, area.min_col) for area in merged), budget)
    shown = without(sheet.title, rows, *_hidden(b"" if with_hidden else markup, max(map(len, rows), default=0)))
    return replace(shown, uncalculated=[(row, name) for name, (row, _) in placeholders.items()])


def _placeholders(markup: bytes) -> list[str]:
    """The formulas, if all have the result 0, which XlsxWriter and its like store for what they cannot calculate."""
    results = _CALCULATED.findall(markup)
    return [name.decode() for name, _ in results] if all(result == b"0" for _, result in results) else []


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
