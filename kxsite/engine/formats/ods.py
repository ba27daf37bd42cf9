"""What an OpenDocument spreadsheet shows.

Its usual reader, calamine, does not say what is hidden, so the XML, which states each cell's value, is read here.
"""

import io
import zipfile
from collections.abc import Iterator
from datetime import datetime

from lxml import etree
from lxml.etree import _Element as Element

from kxsite.engine.formats.workbook import (
    MAX_ROWS,
    Budget,
    MergedCell,
    WorkbookError,
    Worksheet,
    cell_text,
    fill_down,
    without,
)

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


def sheets(data: bytes, budget: Budget) -> list[Worksheet]:
    found, hidden_styles, sheet = [], set(), _Sheet(budget)
    with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open("content.xml") as content:
        tags = [f"{_STYLE}table-properties", *(f"{_TABLE}table{part}" for part in ("", "-row", "-column"))]
        for _, element in etree.iterparse(content, tag=tags, resolve_entities=False):
            parent = element.getparent()
            if element.tag == f"{_STYLE}table-properties":
                if element.get(f"{_TABLE}display") == "false":
                    hidden_styles.add(parent.get(f"{_STYLE}name"))
            elif element.tag == f"{_TABLE}table-column":
                sheet.add_column(element)
            elif element.tag == f"{_TABLE}table-row":
                sheet.add_row(element)
            elif parent.tag != f"{_OFFICE}spreadsheet":
                sheet = _Sheet(budget)  # a table in a text document, or the copy of a linked one
            else:
                if element.get(f"{_TABLE}style-name") not in hidden_styles:
                    found.append(sheet.shown(element.get(f"{_TABLE}name", "")))
                sheet = _Sheet(budget)
            element.clear()
    return found


class _Sheet:
    """Empty rows and cells are repeated up to the sheet's edge, so they are added only when something follows them."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.rows: list[list[str]] = []
        self.merged: list[MergedCell] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: list[tuple[int, int]] = []  # the first and the last of each run
        self.height = self.width = 0

    def add_column(self, column: Element) -> None:
        first, self.width = self.width + 1, self.width + _count(column, "columns-repeated")
        if _is_hidden(column):
            self.hidden_columns.append((first, self.width))

    def add_row(self, row: Element) -> None:
        first, repeats = self.height + 1, _count(row, "rows-repeated")
        self.height += repeats
        if not (cells := self._cells(row, first)):
            return
        if self.height > MAX_ROWS:
            raise WorkbookError(f"a worksheet has more than {MAX_ROWS:,} rows; save it as CSV")
        self.budget.spend(self.height - len(self.rows) + (repeats - 1) * len(cells), repeats * sum(map(len, cells)))
        self.rows += [list(cells) if at >= first else [] for at in range(len(self.rows) + 1, self.height + 1)]
        if _is_hidden(row):
            self.hidden_rows.update(range(first, self.height + 1))

    def shown(self, title: str) -> Worksheet:
        fill_down(self.rows, self.merged, self.budget)
        width = max(map(len, self.rows), default=0)
        hidden = {at for first, last in self.hidden_columns for at in range(first, min(last, width) + 1)}
        return without(title, self.rows, self.hidden_rows, hidden)

    def _cells(self, row: Element, number: int) -> list[str]:
        cells: list[str] = []
        end = 0
        for cell in row.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
            start, end = end, end + _count(cell, "columns-repeated")
            if cell.tag == f"{_TABLE}table-cell" and (text := _text(cell)):
                self.budget.spend(end - len(cells))
                cells += [""] * (start - len(cells)) + [text] * (end - start)
                if (span := _count(cell, "rows-spanned")) > 1:
                    self.merged.append((number, number + span - 1, start + 1))
        return cells


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", "1")))


def _is_hidden(line: Element) -> bool:
    folded = (group.get(f"{_TABLE}display") == "false" for group in line.iterancestors())
    return line.get(f"{_TABLE}visibility", "visible") != "visible" or any(folded)


def _text(cell: Element) -> str:
    """A comment's paragraphs lie deeper than the cell's own."""
    shown = "\n".join("".join(_pieces(paragraph)) for paragraph in cell.iterchildren(f"{_TEXT}p"))
    match cell.get(f"{_OFFICE}value-type"):
        case "float" if not shown.isdecimal() or float(shown) != float(cell.attrib[f"{_OFFICE}value"]):
            return cell_text(float(cell.attrib[f"{_OFFICE}value"]), None)
        case "currency":
            return cell_text(float(cell.attrib[f"{_OFFICE}value"]), None) + f" {cell.get(f'{_OFFICE}currency', '')}"
        case "percentage":
            return cell_text(float(cell.attrib[f"{_OFFICE}value"]), "0%")
        case "date":
            return cell_text(datetime.fromisoformat(cell.get(f"{_OFFICE}date-value", "")), None)
        case "boolean":
            return cell.get(f"{_OFFICE}boolean-value", "").upper()
    return shown


def _pieces(element: Element) -> Iterator[str]:
    yield _SPACES.get(element.tag) or element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
