"""Ranges that a table has taken apart: into a column for each end, or into a date."""

import re
from collections import Counter
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kxsite.engine.formats.csv_writer import Verbatim
from kxsite.engine.formats.workbook import ShownAsMonth
from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.tables import headings, months
from rdfsearch.engine.parsers.tables.columns import TYPED_SHARE, Column
from rdfsearch.engine.parsers.tables.dates import date_in, serial_date
from rdfsearch.engine.parsers.tables.matching import heading_key

ORDERED_SHARE = 0.8  # of the rows with both ends, in which the lower must not exceed the upper

_START, _STOP = (rf"(?:(?{side}![^\W\d_])|(?<=[a-z])(?=[A-Z]))" for side in ("<", ""))  # of a word, also in camel case
_ENDS = re.compile(
    rf"{_START}(?i:m(?:[ií]n|[aá]x)(?:i|imum|imale?[rsn]?|im[ao])?|(?:low|high)est"
    rf"|(?:low|lower|high|upper)[ _.]?(?:limit|bound)){_STOP}"
    # As in "maxlength", "heightmin" and "Hmax".
    rf"|{_START}(?i:m(?:in|ax)(?=length|height|width|depth|size|mass|weight|diam|elev|alt|temp))"
    rf"|(?i:(?:(?<=^[a-z])|(?<=length|height|weight)|(?<=width|depth))m(?:in|ax)){_STOP}"
    # "Lower lip" and "Upper lip" are two things, so these count only after what is measured.
    rf"|(?<=.){_START}(?i:low|lower|from|von|start|begin|first|high|upper|to|bis|end|ende|last)"
    r"(?=\)?$| ?[(\[]|_[a-z]{1,2}$)"
)
_UPPER = re.compile(r"(?i)m[aá]x|high|upper|to|bis|end|last")
_MONTHS_ONLY = re.compile(r"(?i)start|begin|first")
_MAY_BE_DATE = re.compile(r"[1-5]\d{4}|(?![\d,]+(\.\d+)?$)(?=.*\d).{5,10}")
_DAY_AND_MONTH = re.compile(r"(\d\d?)\.?[- ]([^\W\d]{3,5})\.?|([^\W\d]{3,5})\.?[- ](\d\d)")


class RangeEnd(NamedTuple):
    heading: str  # without the word for the end
    is_upper: bool


def range_end(heading: str) -> RangeEnd | None:
    """`leaf_length_min_cm` and "Max. leaf length (cm)" are the ends of `leaf_length_cm` and "leaf length (cm)"."""
    for found in _ENDS.finditer(heading):
        if re.search(r"[^\W\d_]", common := _without(heading, *found.span())):
            return RangeEnd(common, _UPPER.match(found[0]) is not None)
    return None


def range_pairs(columns: list[Column]) -> list[tuple[Column, Column]]:
    """The columns that hold the lower and the upper end of one range."""
    ends = {column: end for column in columns if column.written and (end := range_end(column.heading))}
    uppers = {heading_key(end.heading): column for column, end in ends.items() if end.is_upper}
    pairs = []
    for low, following in zip(columns, [*columns[1:], None], strict=True):
        if low in ends and not ends[low].is_upper:
            high = uppers.pop(heading_key(ends[low].heading), None)
            if not high and following and following not in ends and _is_misspelt_upper(following, low):
                high = following
            if high and (_hold_months(low, high) or _hold_numbers(low, high)):
                pairs.append((low, high))
    return pairs


def with_ranges_joined(columns: list[Column], pairs: list[tuple[Column, Column]]) -> list[Column]:
    paired = {column for pair in pairs for column in pair}
    taken = {heading_key(column.heading) for column in columns if column not in paired} if pairs else set()
    joined = {low: _joined(low, high, taken) for low, high in pairs}
    return [joined.get(column, column) for column in columns if column in joined or column not in paired]


def with_dates_as_ranges(column: Column, lines: list[int], notes: Notes) -> Column:
    """A spreadsheet turns a typed "5-10" into the 5th of October, or into the 10th of May."""
    ranges = {cell: found for cell in filter(_MAY_BE_DATE.fullmatch, column.known) if (found := _typed_range(cell))}
    if column.is_dated or not ranges:
        return column
    others = [cell for cell in column.known if cell not in ranges]
    numbers = [column.amounts[cell] for cell in others if cell in column.amounts]
    is_small = all(amount.value("comma") < 1000 for amounts in numbers for amount in amounts)
    has_ranges = is_small and any(len(amounts) == 2 for amounts in numbers)
    if not has_ranges:  # among large numbers, a spreadsheet's count of days is one more
        ranges = {cell: found for cell, found in ranges.items() if not serial_date(cell)}
    if not (ranges and (has_ranges or column.is_measurement)) or len(numbers) < TYPED_SHARE * len(others):
        return column
    cells = [_typed_range(cell) if cell in ranges else cell for cell in column.cells]
    for line, cell, typed in zip(column.lines or lines, column.cells, cells, strict=True):
        if cell != typed:
            cause = "a spreadsheet makes dates of such ranges unless their cells are formatted as text"
            notes.repaired(f"the date “{cell}” in “{column.heading}” was read as “{typed}”; {cause}", line)
    return Column(column.heading, cells, column.written, lines=column.lines)


def _without(heading: str, start: int, end: int) -> str:
    before, after = heading[:start], heading[end:]
    if before.endswith(("(", "[")):
        after = after.lstrip(".,; ")
    elif not before or not before[-1].isalnum():
        is_last = not after.strip(" ._-") or after.lstrip(". ").startswith((")", "]"))
        before, after = (before.rstrip(" ._-,;"), after.lstrip(" ._-")) if is_last else (before, after.lstrip(" ._-"))
    return re.sub(r" ?(\(\)|\[\])", "", before + after).strip()


def _is_misspelt_upper(column: Column, low: Column) -> bool:
    before, word, after = low.heading.casefold().rpartition("min")
    heading = column.heading.casefold()
    is_alike = bool(word) and heading.startswith(before) and heading.endswith(after)
    return is_alike and OSA.distance(heading, f"{before}max{after}") == 1


def _hold_months(low: Column, high: Column) -> bool:
    end = range_end(low.heading)
    numerals = end is not None and Column(end.heading, [], end.heading).is_of_months
    return all(column.share(lambda cell: months.spans_in(cell, numerals)) >= TYPED_SHARE for column in (low, high))


def _hold_numbers(low: Column, high: Column) -> bool:
    """A start and an end, such as two years, are two facts."""
    if any(column.known and column.share(column.amounts.get) < TYPED_SHARE for column in (low, high)):
        return False
    if not (low.known or high.known) or any(_MONTHS_ONLY.fullmatch(end[0]) for end in _ENDS.finditer(low.heading)):
        return False
    both = Counter(ends for ends in zip(low.cells, high.cells, strict=True) if ends[0] in low.amounts)
    compared = [(low.amounts[a][0], high.amounts[b][-1], count) for (a, b), count in both.items() if b in high.amounts]
    units = {headings.measured(column.heading).unit for column in (low, high)} - {""}
    ordered = sum(
        count
        for a, b, count in compared
        if len(units) > 1 or a.unit != b.unit or any(a.value(mark) <= b.value(mark) for mark in ("point", "comma"))
    )
    return ordered >= ORDERED_SHARE * sum(count for *_, count in compared)


def _joined(low: Column, high: Column, taken: set[str]) -> Column:
    units = [headings.measured(column.label).unit for column in (low, high)]
    named = high if units[1] and not units[0] and range_end(high.heading) else low
    heading, written = ((range_end(text) or (text,))[0] for text in (named.heading, named.written))
    if heading_key(heading) in taken:  # by a mean, perhaps
        label, unit = headings.measured(written)
        heading = written = f"{label} range ({unit})" if unit else f"{label} range"
    if _hold_months(low, high):
        cells = ["-".join(filter(None, ends)) for ends in zip(low.said, high.said, strict=True)]
    else:
        uppers = high.said
        if all(units) and units[0] != units[1]:
            uppers = [with_unit(cell, units[1]) for cell in uppers]
        cells = [listed(list(ends)) for ends in zip(low.said, uppers, strict=True)]
    return Column(heading, cells, written, lines=low.lines, parts=(low.heading, high.heading))


def with_unit(cell: str, unit: str) -> str:
    return type(cell)(f"{cell} {unit}") if unit and cell[-1:].isdigit() else cell


def listed(cells: list[str]) -> str:
    """Several cells as one. A number that a workbook stored keeps its decimal point."""
    text = "; ".join(dict.fromkeys(filter(None, cells)))
    return Verbatim(text) if any(isinstance(cell, Verbatim) for cell in cells) else text


def _typed_range(cell: str) -> str:
    """What a date was before it became one. Ranges rise, whichever of day and month the spreadsheet put first."""
    if (short := _DAY_AND_MONTH.fullmatch(cell)) and (month := months.month_named(short[2] or short[3])):
        ends = [month, int(short[1] or short[4])]
    elif iso := (date.value("dmy") if (date := date_in(cell)) else serial_date(cell)):
        year, month, day = map(int, iso[:10].split("-"))
        ends = [month, year % 100 if isinstance(cell, ShownAsMonth) or (day == 1 and year < 2000) else day]
    else:
        return ""
    return f"{min(ends)}-{max(ends)}"
