"""What the readers of XLSX, XLS and ODS share: a worksheet as rows of text, without what is hidden."""

import io
import re
import zipfile
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime, time

from kxsite.engine.formats.archives import MAX_EXPANSION, MAX_MEMBERS, MIB, count_zip_entries
from kxsite.engine.formats.csv_writer import Verbatim

ALWAYS_ALLOWED_BYTES = 16 * MIB
MAX_ROWS = 1_048_576  # as in Excel

MergedCell = tuple[int, int, int]  # its first and last row and its column, counted from 1


class ShownAsMonth(str):
    """A date that its cell shows without the day, as "Oct-15"."""

    __slots__ = ()


@dataclass
class Worksheet:
    title: str
    rows: list[tuple[int, list[str]]]  # with their numbers
    hidden_rows: list[int]  # the numbers of those that had something in them
    hidden_columns: list[str]  # and their letters
    uncalculated: list[tuple[int, str]] = field(default_factory=list)  # the row and the name of each such formula


class WorkbookError(Exception):
    pass


@dataclass
class Budget:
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


def checked_parts(data: bytes, max_bytes: int) -> set[str]:
    """The names of a zipped workbook's parts, which are safe to unpack."""
    max_bytes = min(max_bytes, max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * len(data)))
    if count_zip_entries(io.BytesIO(data)) > MAX_MEMBERS:
        raise WorkbookError(f"it has more than {MAX_MEMBERS:,} parts")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
            raise WorkbookError("it uses an unusual compression method; save it again in a spreadsheet program")
        # All parts count, since a sheet may have any name.
        if sum(part.file_size for part in parts) > max_bytes:
            raise WorkbookError(f"it unpacks to more than {max_bytes // MIB} MiB; save it as CSV, or split it")
        for part in parts:
            _check_stated_size(archive, part)
    return {part.filename for part in parts}


def without(title: str, rows: list[list[str]], hidden_rows: set[int], hidden_columns: set[int]) -> Worksheet:
    from openpyxl.utils import get_column_letter

    shown = [(number, cells) for number, cells in enumerate(rows, 1) if number not in hidden_rows]
    filled: set[int] = set()
    for _, cells in shown if hidden_columns else []:
        filled.update(at for at, cell in enumerate(cells, 1) if cell and at in hidden_columns)
        cells[:] = [cell for at, cell in enumerate(cells, 1) if at not in hidden_columns]
    left_out = [number for number in sorted(hidden_rows) if 0 < number <= len(rows) and any(rows[number - 1])]
    return Worksheet(title, shown, left_out, list(map(get_column_letter, sorted(filled))))


def fill_down(rows: list[list[str]], merged: Iterable[MergedCell], budget: Budget) -> None:
    """A cell that is merged over several rows speaks for each of them, but only the first stores it."""
    ends: dict[int, int] = {}  # by column, the last row that is merged so far
    for top, bottom, column in sorted(merged):
        if top <= ends.get(column, 0) or top > len(rows) or column > len(rows[top - 1]):
            continue
        ends[column] = bottom
        first, *others = rows[top - 1 : bottom]
        budget.spend(len(others))
        for row in filter(any, others):
            budget.spend(max(0, column - len(row)), len(first[column - 1]))
            row.extend([""] * (column - len(row)))
            row[column - 1] = first[column - 1]


def cell_text(value: object, number_format: str | None) -> str:
    """A fraction that was stored as a number, not as text, is `Verbatim`."""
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
        case datetime() if number_format and re.fullmatch(r"(?i)(\[.*\])?m+\W+y+(;@)?", number_format):
            return ShownAsMonth(value.date().isoformat())
        case datetime():
            return value.date().isoformat() if value.time() == time() else value.isoformat()
    return str(value)


def _check_stated_size(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    """openpyxl reads some parts whole, for which zipfile inflates up to a gigabyte before it looks at the size."""
    roomier = copy(part)
    roomier.file_size += 1
    with archive.open(roomier) as stream:
        if len(stream.read(roomier.file_size)) > part.file_size:
            raise zipfile.BadZipFile(f"{part.filename} is larger than it says")
