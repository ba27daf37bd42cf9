"""What a workbook of Excel 97 to 2003 shows. Of its readers, only xlrd says which rows and columns are hidden."""

import io
from typing import Any

from kxsite.engine.formats.workbook import Budget, WorkbookError, Worksheet, cell_text, fill_down, without


def sheets(data: bytes, budget: Budget) -> list[Worksheet]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:  # an XLSX file with a password starts as an XLS file does
        raise WorkbookError(f"it has a password or is no workbook ({error}); save it without a password") from error
    found = []
    for at, sheet in enumerate(book):
        if not sheet.visibility:
            found.append(_worksheet(sheet, budget))
        book.unload_sheet(at)
    return found


def _worksheet(sheet: Any, budget: Budget) -> Worksheet:
    rows = []
    for cells in sheet.get_rows():
        rows.append([_text(cell, sheet.book) for cell in cells])
        budget.spend(len(cells) + 1, sum(map(len, rows[-1])))
    fill_down(rows, ((top + 1, bottom, left + 1) for top, bottom, left, _ in sheet.merged_cells), budget)
    hidden = ({at + 1 for at, line in lines.items() if line.hidden} for lines in (sheet.rowinfo_map, sheet.colinfo_map))
    return without(sheet.name, rows, *hidden)


def _text(cell: Any, book: Any) -> str:
    import xlrd

    match cell.ctype:
        case xlrd.XL_CELL_BOOLEAN:
            return cell_text(bool(cell.value), None)
        case xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "")
        case xlrd.XL_CELL_DATE:
            value = xlrd.xldate_as_datetime(cell.value, book.datemode)
            value = value.time() if 0 <= cell.value < 1 else value
        case xlrd.XL_CELL_NUMBER:
            value = int(cell.value) if cell.value.is_integer() else cell.value
        case _:
            return cell.value
    return cell_text(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)
