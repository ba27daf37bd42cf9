"""Writing a block of cells as one edit, with the rows and columns that it needs.

A cell that cannot be saved is reported and the others are saved. Writing the same block twice changes nothing, so a
page whose connection dropped may send it again.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from kxsite.collections.models import EditRefusedError
from kxsite.text import counted, quoted
from rdfsearch.engine.edits.likeness import number_in
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.graph.terms import address_key
from rdfsearch.engine.parsers.tables import cells as sheet_cells
from rdfsearch.engine.parsers.tables.choices import ColumnKind
from rdfsearch.engine.parsers.tables.columns import Column
from rdfsearch.services.edits import matrix_columns, matrix_rows, statements
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.input import plain
from rdfsearch.services.edits.matrix import NAME, Matrix, MatrixColumn
from rdfsearch.services.edits.matrix_columns import MAX_NAME_LENGTH
from rdfsearch.services.edits.value_reader import Kind, Reading, ValueReader, as_sheet, beside_names

MAX_CELLS = 50_000
MAX_NEW_COLUMNS = 500
MAX_CELL_LENGTH = 20_000
NEW = "+"  # starts the heading of a column that has no key yet


@dataclass
class Cell:
    column: str  # a key, NAME, or NEW and a heading
    text: str
    was: str | None = None  # as the curator saw it; None overwrites whatever is there
    problem: str = ""


@dataclass
class Row:
    key: str  # empty for the entity of its name, which is added if there is none
    cells: list[Cell]

    @property
    def name(self) -> Cell | None:
        return next((cell for cell in self.cells if cell.column == NAME), None)


class _Change(NamedTuple):
    node: str
    column: MatrixColumn | None  # None for the name
    old: str
    new: str


def rows_of_table(lines: list[list[str]]) -> list[Row]:
    """The first line holds the headings. Rows and columns are found by name, whatever their order."""
    width = max(map(len, lines), default=0)
    _refuse_if_large(width * (len(lines) - 1), width)
    headings, *body = [[*map(_tidy, line), *[""] * (width - len(line))] for line in lines] or [[]]
    if not (body := [line for line in body if any(line)]):
        raise EditRefusedError("There are no rows under the headings.")
    given = [heading or f"Facet {at}" for at, heading in enumerate(headings)]
    columns = as_sheet(given, [list(column) for column in zip(*body, strict=True)])
    naming = next((column for column in columns if column.kind == ColumnKind.NAME), columns[0])

    def target(column: Column) -> str:
        """Only the whole table shows that a column holds other names."""
        return NEW + (
            matrix_columns.name_and_kind(column)[0] if column.kind == ColumnKind.OTHER_NAME else column.written
        )

    targets = {
        at: NAME if column is naming else target(column)
        for at, column in enumerate(columns)
        if column is naming or (column.kind != ColumnKind.IRI and (column.known or headings[at]))
    }
    return [Row("", [Cell(target, line[at]) for at, target in targets.items()]) for line in body]


@dataclass
class BlockWriter:
    """Afterwards the rows have their entities' keys, and the cells their columns' keys and their problems."""

    matrix: Matrix
    rows: list[Row]
    _readers: dict[str, ValueReader] = field(default_factory=dict)
    _new_rows: list[str] = field(default_factory=list)  # their names
    _new_columns: list[str] = field(default_factory=list)
    _changes: list[_Change] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.working_copy = self.matrix.working_copy
        self.draft = StatementDraft(self.working_copy, "", replaces=True)

    def write(self) -> StatementDraft:
        cells = [cell for row in self.rows for cell in row.cells]
        _refuse_if_large(len(cells), len({cell.column for cell in cells if cell.column.startswith(NEW)}))
        self._find_columns(cells)
        by_column: dict[str, list[tuple[str, Cell]]] = defaultdict(list)
        for row, node in self._find_entities():
            for cell in _joined(row):
                by_column[cell.column].append((node, cell))
        by_column.pop(NAME, None)
        for key, placed in by_column.items():
            self._write_column(self.matrix.columns.get(key), placed)
        self._settle_conflicts()
        self._summarise()
        return self.draft

    def _find_columns(self, cells: list[Cell]) -> None:
        new: dict[str, list[Cell]] = defaultdict(list)
        for cell in cells:
            if cell.column.startswith(NEW):
                new[cell.column.removeprefix(NEW) or "Facet"].append(cell)
        for heading, under in new.items():
            read = beside_names(heading[:MAX_NAME_LENGTH], [_tidy(cell.text) for cell in under])
            name, kind = matrix_columns.name_and_kind(read)
            column = matrix_columns.column_called(self.matrix, heading) or matrix_columns.column_called(
                self.matrix, name
            )
            if column is None:
                column = matrix_columns.add_column(self.draft, self.matrix, name, kind)
                self._new_columns.append(name)
                if not column.is_standard:
                    self._readers[column.key] = ValueReader.of_new_facet(self.draft, column.predicates[0], name, kind)
            for cell in under:
                cell.column = column.key

    def _find_entities(self) -> list[tuple[Row, str]]:
        """If a row's name is refused, so are its cells: they may be meant for the entity that has that name."""
        found, named = [], [row for row in self.rows if row.name]
        names = self.matrix.names if named else {}
        renamed = {self.matrix.entity(row.key) for row in named if row.key}
        free = {plain(name): node for node, name in reversed(names.items()) if node not in renamed}
        taken: set[str] = set()
        for row in self.rows:
            try:
                node = self._entity(row, free, taken)
            except EditRefusedError as refusal:
                for cell in row.cells:
                    cell.problem = str(refusal) if cell.text or cell.was else ""
            else:
                row.key = address_key(node)
                found.append((row, node))
        return found

    def _entity(self, row: Row, others: dict[str, str], taken: set[str]) -> str:
        node = self.matrix.entity(row.key) if row.key else ""
        if node is None:
            raise EditRefusedError("This entity has been removed. Type its name to add it again.")
        if (cell := row.name) is None and node:
            return node
        name = " ".join(_tidy(cell.text).split()) if cell else ""
        old = self.working_copy.name(node) if node else ""
        if name == old and node:
            taken.add(plain(name))
            return node
        if cell is None or not 0 < len(name) <= MAX_NAME_LENGTH:
            raise EditRefusedError(f"An entity needs a name of up to {MAX_NAME_LENGTH} characters.")
        if plain(name) in taken or (node and plain(name) in others):
            raise EditRefusedError(f"Another entity is called {quoted(name)}. Give this one its own name.")
        if node:
            _refuse_if_changed(cell, old)
            matrix_rows.rename_entity(self.draft, node, name)
            self._changes.append(_Change(node, None, old, name))
        elif not (node := others.get(plain(name), "")):
            node = matrix_rows.add_entity(self.draft, name)
            self._new_rows.append(name)
        taken.add(plain(name))
        return node

    def _write_column(self, column: MatrixColumn | None, placed: list[tuple[str, Cell]]) -> None:
        if column is None or not column.predicates:
            for node, cell in placed:
                if column is None:
                    cell.problem = "This facet has been hidden or has left the data." if cell.text else ""
                elif cell.text != self.matrix.text(node, column):
                    cell.problem = f"{quoted(column.name)} comes through a link. Edit it on the entity's page."
            return
        reader = self._readers.get(column.key) or ValueReader(self.draft, column.predicates[0])
        parted = [self._parted(node, column, cell, reader) for node, cell in placed]
        reading = reader.read([rest for _, rest in parted])
        for (node, cell), (kept, rest) in zip(placed, parted, strict=True):
            try:
                self._write_cell(node, column, cell, kept | self._read(node, column, reader, reading, rest, kept))
            except EditRefusedError as refusal:
                cell.problem = str(refusal)

    def _parted(
        self, node: str, column: MatrixColumn, cell: Cell, reader: ValueReader
    ) -> tuple[dict[Statement, float], str]:
        """The cell's values that were typed again, and the rest of its text. Read anew, one might come out as two."""
        values, rest, kept = self.matrix.values(node, column), cell.text.strip(), set()
        if rest == self.matrix.text(node, column):
            kept, rest = set(values.values()), ""
        for part in sorted(values.values(), key=len, reverse=True) if reader.kind in (Kind.WORDS, Kind.TEXT) else []:
            if part in rest:
                rest, is_found = re.subn(rf"(^|;)\s*{re.escape(part)}\s*(?=;|$)", "", rest)
                kept |= {part} if is_found else set()
        said = [(node, *pair) for pair, part in values.items() if part in kept]
        return {each: self.working_copy.share(each) for each in said}, _tidy(rest.strip("; ") if kept else rest)

    def _read(
        self,
        node: str,
        column: MatrixColumn,
        reader: ValueReader,
        reading: Reading,
        text: str,
        kept: dict[Statement, float],
    ) -> dict[Statement, float]:
        if len(text) > MAX_CELL_LENGTH:
            raise EditRefusedError(f"A cell takes up to {MAX_CELL_LENGTH:,} characters.")
        if kept and not text:
            return {}
        held = {self.matrix.words(column, *pair): pair for pair in self.matrix.values(node, column)}
        found = {}
        for value, share in reading.values_of(text).items():
            words = self.matrix.words(column, column.predicates[0], value)
            same = held.get(words) or next((pair for pair in held.values() if _is_same_number(pair[1], value)), None)
            if same is None:
                respelt = next((pair[1] for each, pair in held.items() if plain(each) == plain(words)), "")
                same = column.predicates[0], reader.own_term(value, respelt)
            found[node, *same] = share
        return found

    def _write_cell(self, node: str, column: MatrixColumn, cell: Cell, wanted: dict[Statement, float]) -> None:
        values, draft = self.matrix.values(node, column), self.draft
        shown = {self.matrix.words(column, *said[1:]) for said in wanted}
        held = {(node, *pair) for pair in values}
        gone = {said for said in held - wanted.keys() if self.matrix.words(column, *said[1:]) not in shown}
        changed = {
            said: share
            for said, share in wanted.items()
            if said not in held or abs(share - self.working_copy.share(said)) > 1e-6
        }
        if not (gone or changed):
            return
        old = self.matrix.text(node, column)
        _refuse_if_changed(cell, old)
        if column.facet and len(column.facet.paths) > 1:
            gone = gone.union(*(statements.repeats(self.working_copy, said) for said in gone))
        for said, share in (dict.fromkeys(gone, 1.0) | changed).items():
            draft.wanted[said] = said in changed
            statements.set_share(draft, said, share)
        if gone and wanted.keys() <= held:
            draft.withdrawn |= gone
            draft.is_withdrawal = True
        self._changes.append(_Change(node, column, old, cell.text.strip() if wanted else ""))

    def _settle_conflicts(self) -> None:
        """An earlier correction that a file's value had displaced must not return as that value goes."""
        cells = {said[:2] for said in self.draft.wanted}
        for row in self.working_copy.dataset.conflicts.exclude(conflict=""):
            if row.statement[:2] in cells:
                self.draft.settled.add(row.statement)
                self.draft.wanted.setdefault(row.statement, False)

    def _summarise(self) -> None:
        added = [
            f"the {noun} {quoted(*names)}" if len(names) == 1 else f"{len(names):,} {plural}"
            for names, noun, plural in ((self._new_rows, "entity", "entities"), (self._new_columns, "facet", "facets"))
            if names
        ]
        nodes, cells = {change.node for change in self._changes}, counted(len(self._changes), "cell")
        if added:
            self.draft.summary = f"Added {' and '.join(added)}" + (f", and filled {cells}" if nodes else "")
        else:
            self.draft.summary = self._in_words(*self._changes) if len(self._changes) == 1 else f"Changed {cells}"
        self.draft.about = nodes.pop() if len(nodes) == 1 and not added else ""

    def _in_words(self, change: _Change) -> str:
        node, column, old, new = change
        if column is None:
            return f"Renamed {quoted(old)} to {quoted(new)}"
        place = f"{quoted(column.name)} of {quoted(self.working_copy.name(node))}"
        if old and new:
            return f"Corrected {place} from {quoted(old)} to {quoted(new)}"
        return f"Retracted {quoted(old)} as {place}" if old else f"Added {quoted(new)} as {place}"


def _tidy(text: str) -> str:
    return sheet_cells.plain(text.replace("\r\n", "\n").replace("\xa0", " ").strip())


def _joined(row: Row) -> list[Cell]:
    """Two cells of a row that belong to one column are one list."""
    first: dict[str, Cell] = {}
    for cell in row.cells:
        if (other := first.setdefault(cell.column, cell)) is not cell:
            other.text = "; ".join(filter(None, [other.text, cell.text]))
    return list(first.values())


def _is_same_number(one: str, other: str) -> bool:
    return (number := number_in(one)) is not None and number == number_in(other)


def _refuse_if_changed(cell: Cell, now: str) -> None:
    if cell.was is not None and cell.was != now:
        change = f"changed this to {quoted(now)}" if now else "cleared this"
        raise EditRefusedError(f"Someone else has {change} meanwhile.")


def _refuse_if_large(cells: int, columns: int) -> None:
    if cells > MAX_CELLS or columns > MAX_NEW_COLUMNS:
        raise EditRefusedError(
            f"Paste up to {MAX_CELLS:,} cells and {MAX_NEW_COLUMNS} new columns at a time, or upload the sheet."
        )
