"""Tables that say which items answer a query, or to which category each belongs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

from kxsite.engine.formats.report import Note
from kxsite.engine.formats.table_reader import TableError, read_table
from mediaretrieval.engine.ranking import Document

_RELEVANT = {"yes": True, "true": True, "no": False, "false": False}


@dataclass(frozen=True)
class Judgments:
    items: dict[str, set[int]]  # by query, or by category
    notes: list[Note]


def read_judgments(name: str, data: bytes, key: str, documents: Sequence[Document]) -> Judgments:
    """Read the columns `key` and "file". A row counts unless a column "relevant" or "grade" says no or 0."""
    table = read_table(name, data, is_header=lambda cells: {key, "file"} <= set(_folded(cells)))
    header = list(_folded(table.header))
    if not {key, "file"} <= set(header):
        raise TableError(f"its header must have “{key}” and “file”, but has: {', '.join(table.header)[:200]}")
    named = defaultdict(list)
    for document in documents:
        named[document.name].append(document.id)
    items: dict[str, set[int]] = defaultdict(set)
    notes = list(table.notes)
    for row in table.rows:
        cells = dict(zip(header, row.cells, strict=True))
        if not _is_relevant(cells.get("relevant", cells.get("grade", "yes")), row.line):
            continue
        ids = named[PureWindowsPath(cells["file"]).name]  # which takes either kind of slash
        if not cells[key]:
            notes.append(Note("skipped", name, f"it has no {key}", row.line))
        elif len(ids) != 1:
            notes.append(Note("skipped", name, f"{len(ids)} published items are called “{cells['file']}”", row.line))
        else:
            items[cells[key]].add(ids[0])
    if not items:
        raise TableError(f"no row pairs a {key} with one published item of this library")
    return Judgments(dict(items), notes)


def _is_relevant(judgment: str, line: int) -> bool:
    if judgment.casefold() in _RELEVANT:
        return _RELEVANT[judgment.casefold()]
    try:
        return float(judgment.replace(",", ".")) > 0
    except ValueError:
        raise TableError(f"line {line}: “{judgment}” is not yes, no or a number") from None


def _folded(cells: list[str]) -> Iterator[str]:
    return (cell.casefold() for cell in cells)
