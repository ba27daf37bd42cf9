"""Which rows of a table are things, and which are headings, units, totals and footnotes."""

import re
from collections import Counter
from dataclasses import replace

from kxsite.engine.formats.table_reader import Row, Table
from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.tables.amounts import amounts_in
from rdfsearch.engine.parsers.tables.cells import known, plain, plain_column
from rdfsearch.engine.parsers.tables.columns import Column
from rdfsearch.engine.parsers.tables.headings import unit_named

_SAMPLED_ROWS = 50
_RULE = re.compile(r"[-=_:–—]*")  # a line drawn across the table
_TOTAL = re.compile(
    r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|insgesamt|average|avg\.?|mean|median|mittelwert)( ?\(.*\))?:?"
)
_FOOTNOTE = re.compile(
    r"(?i)[*†‡#©¹²³]+ ?\S.* |\(?\d\) |\[\d\] |(notes?|sources?|key|legend|quelle|n\.?b\.?) ?:"
    r"|(data from|generated|exported|printed|last updated|compiled by)\b|\(?\d+ (rows?|records?)\b"
)


def stacked(table: Table) -> list[Table]:
    """The table, and those that follow it on its sheet: after a gap, a row that starts as the header does."""
    tables, line = [replace(table, rows=[])], table.line
    for row in table.rows:
        if row.line > line + 1 and row.cells[0] and row.cells[0].casefold() == table.header[0].casefold():
            tables.append(replace(table, header=row.cells, rows=[], notes=[], line=row.line, above=[]))
        else:
            tables[-1].rows.append(row)
        line = row.line
    return tables


def columns_of(table: Table, notes: Notes) -> tuple[list[Column], list[int]]:
    """The columns, with a cell for each thing, and the line of each thing."""
    header, rows, above = table.header, table.rows, table.above
    if _is_data(header, rows):
        notes.repaired("there is no header, so the columns are named by number; add a row of headings", table.line)
        header, rows = [""] * len(header), [Row(table.line, header), *rows]
    elif above and _groups_headings(above[-1], table):
        header, above = _under_groups(above[-1].cells, header), above[:-1]
    elif rows and _holds_subheadings(header, rows):
        header, rows = _under_groups(header, rows[0].cells), rows[1:]
    for row in above:
        notes.skipped("it stands above the header", row.line)
    if rows and (units := _units_in(rows[0], rows[1:])):
        header = [
            f"{text} ({unit})" if unit and unit not in text.split() and "(" not in text else text
            for text, unit in zip(header, units, strict=True)
        ]
        rows = rows[1:]
    width = len(header)
    header, rows = _with_sections(header, _things(rows, notes))
    header = list(map(plain, header))
    columns = [
        Column(heading, plain_column([row.cells[at] for row in rows]), header[at], is_added=at >= width)
        for at, heading in enumerate(distinct(header))
    ]
    columns[0].is_in_margin = any(header)
    return columns, [row.line for row in rows]


def _numeric(rows: list[Row], at: int) -> bool:
    cells = known(Counter(row.cells[at] for row in rows[:_SAMPLED_ROWS]))
    return 2 * sum(bool(amounts_in(cell)) for cell in cells) > len(cells)


def _is_data(header: list[str], rows: list[Row]) -> bool:
    """Numbers stand over the numbers. Years and rising sizes may be headings, though."""
    over = [header[at] for at in range(len(header)) if _numeric(rows, at)]
    if not over or not all(map(amounts_in, over)) or all(re.fullmatch(r"(1[89]|20)\d\d", text) for text in over):
        return False
    is_series = len(over) > 2 and all(map(str.isdecimal, over)) and over == sorted(set(over), key=int)
    return not is_series and header[0].casefold() != "name"


def _groups_headings(row: Row, table: Table) -> bool:
    """A title starts at the left and stands alone; "Wing" over "Length" and "Width" does not."""
    filled = [at for at, cell in enumerate(row.cells) if cell]
    is_needed = len(set(table.header)) < len(table.header) or not all(table.header)
    is_close = row.line == table.line - 1 and 0 < filled[-1] < len(table.header)
    return is_close and (is_needed or (len(filled) > 1 and row.cells[0] in ("", table.header[0])))


def _holds_subheadings(header: list[str], rows: list[Row]) -> bool:
    """Whether the first row has words over each column of numbers, some of which have no heading otherwise."""
    numeric = [at for at in range(len(header)) if _numeric(rows[1:], at)]
    words = [rows[0].cells[at] for at in numeric if not header[at]]
    return bool(words) and all(words) and not any(map(amounts_in, words)) and rows[0].cells[0] in ("", header[0])


def _under_groups(groups: list[str], header: list[str]) -> list[str]:
    joined, group = [], ""
    for at, heading in enumerate(header):
        own = groups[at] if at < len(groups) else ""
        group = own or group
        if own and heading in ("", own):  # one heading over both rows
            heading, group = own, ""
        joined.append(f"{group} {heading}".strip() if heading else "")
    return joined


def _units_in(row: Row, below: list[Row]) -> list[str]:
    """Each column's unit, if this row gives units and nothing else."""
    units = [re.sub(r"^[(\[]?(in )?|[)\]]$", "", cell) for cell in row.cells]
    numeric = [_numeric(below, at) for at in range(len(units))]
    units = [unit if is_numeric and unit.strip("-–—") else "" for unit, is_numeric in zip(units, numeric, strict=True)]
    others = [cell for cell, is_numeric in zip(row.cells, numeric, strict=True) if not is_numeric]
    if any(map(amounts_in, units)) or not any(unit_named(unit) for unit in units if unit):
        return []
    is_bare = all(re.fullmatch(r"(?i)[(\[]?(units?:?|einheit|text|[-–—]*|[dmy./-]{6,})[)\]]?", cell) for cell in others)
    return units if is_bare else []


def _things(rows: list[Row], notes: Notes) -> list[Row]:
    rows = [row for row in rows if not all(_RULE.fullmatch(cell) for cell in row.cells)]
    end = len(rows)
    for at in range(len(rows) - 1, 0, -1):
        is_apart = rows[at].line > rows[at - 1].line + 1
        if _is_footnote(rows[at], is_apart):
            end = at
        elif any(rows[at].cells[1:]):
            break
    for row in rows[end:]:
        notes.skipped(f"“{_first(row)[:60]}” is a footnote", row.line)
    kept: list[Row] = []
    for row in rows[:end]:
        if _is_total(row) or (row is rows[end - 1] and _sums(row, kept)):
            notes.skipped(f"“{_first(row)}” is a row of totals", row.line)
        else:
            kept.append(row)
    return kept


def _with_sections(header: list[str], rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Rows such as "BEETLES" and "Moths:" say what the rows under them are, and become a column."""
    lone = {row.line: row.cells[0] for row in rows if not any(row.cells[1:])}
    titles = {line: text for line, text in lone.items() if text.isupper() or text.endswith(":")}
    if len(header) < 3 or len(titles) < 2 or rows[0].line not in titles or rows[1].cells[0].isupper():
        return header, rows
    kept, section = [], ""
    for row in rows:
        if row.line in titles:
            section = titles[row.line].rstrip(": ").capitalize()
        else:
            kept.append(Row(row.line, [*row.cells, section]))
    return [*header, "Section"], kept


def _first(row: Row) -> str:
    return next(filter(None, row.cells))


def _is_footnote(row: Row, is_apart: bool) -> bool:
    filled = sum(map(bool, row.cells))
    if len(row.cells) == 1 or (filled == len(row.cells) and not is_apart):
        return False
    text = _first(row)
    is_sentence = text.count(" ") >= (3 if is_apart else 5) and (text.endswith(".") or is_apart)
    return _FOOTNOTE.match(text) is not None or (filled == 1 and is_sentence)


def _is_total(row: Row) -> bool:
    """A company may be called Total, but then more than numbers is said of it."""
    if not _TOTAL.fullmatch(_first(row)):
        return False
    rest = known(Counter(list(filter(None, row.cells))[1:]))
    return bool(rest) and all(map(amounts_in, rest))


def _sums(row: Row, above: list[Row]) -> bool:
    """Whether a last row holds nothing but the sums of the rows above."""
    filled = [at for at, cell in enumerate(row.cells) if cell]
    if row.cells[0] or len(above) < 2 or not all(amounts_in(row.cells[at]) for at in filled):
        return False
    for decimal in ("point", "comma"):
        cells = [each.cells[filled[0]] for each in [row, *above]]
        total, *parts = (sum(float(amount.value(decimal)) for amount in amounts_in(cell)) for cell in cells)
        if abs(total - sum(parts)) <= abs(total) / 1000:
            return True
    return False


def distinct(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    named = []
    for at, text in enumerate(header, 1):
        text = " ".join(text.split()) or f"Column {at}"
        seen[text.casefold()] += 1
        named.append(text if seen[text.casefold()] == 1 else f"{text} #{seen[text.casefold()]}")
    return named
