"""What is remembered of a table: enough to recognise its rows and columns in a later version. Cells are hashes."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np

# The first columns of `KnownTable.rows`. The cells follow.
NAME, KEY, IS_PRESENT, FIRST_CELL = range(4)
EMPTY = 0


@dataclass(eq=False)
class KnownColumn:
    heading: str
    is_present: bool = True  # in the version that was read last
    is_text: bool = True
    is_joined: bool = False  # from a column of minima and one of maxima
    kind: str = ""
    chosen_kind: str = ""  # by a curator
    held_for: str = ""  # the heading of a withheld column that this one may be
    predicate: str = ""  # its own, which it keeps under any heading
    misfit_predicate: str = ""
    predicates: list[str] = field(default_factory=list)  # all that its cells have been stated with
    label: str = ""
    unit: str = ""
    median: float | None = None


@dataclass(eq=False)
class KnownTable:
    """Rows and columns that have left the table stay here, so that they are themselves if they return."""

    title: str
    place: str  # the title less the file's name
    columns: list[KnownColumn] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)  # of the rows
    rows: np.ndarray = field(default_factory=lambda: np.empty((0, FIRST_CELL), np.uint32))
    aliases: dict[str, str] = field(default_factory=dict)  # the term that a row's content gives → the one that it keeps
    key_choices: list[object] = field(default_factory=list)  # what a curator chose about the rows' terms
    key_columns: list[int] = field(default_factory=list)  # which gave the rows' terms
    # How it is read unless a curator chooses. These defaults are how tables were read before the fields existed.
    layout: str = "rows"
    joins_ranges: bool = False

    @property
    def cells(self) -> np.ndarray:
        return self.rows[:, FIRST_CELL:]

    @property
    def was_read(self) -> bool | None:
        """None for a table that has had no rows yet."""
        return any(column.predicates for column in self.columns) if self.terms else None

    def present_terms(self) -> list[str]:
        return [self.terms[row] for row in np.flatnonzero(self.rows[:, IS_PRESENT]).tolist()]


def hashed(cells: Sequence[str]) -> np.ndarray:
    """Letter case makes no difference."""
    hashes = {cell: zlib.crc32(cell.casefold().encode(errors="replace")) for cell in set(cells)}
    return np.fromiter(map(hashes.__getitem__, cells), np.uint32, len(cells))


def dumps(tables: list[KnownTable]) -> bytes:
    """A line of JSON, and then each table's `rows`."""
    described = [{**vars(table), "columns": list(map(asdict, table.columns)), "rows": None} for table in tables]
    arrays = [table.rows.astype("<u4").tobytes("F") for table in tables]
    return zlib.compress(b"".join([json.dumps(described).encode(), b"\n", *arrays]), 1) if tables else b""


def loads(stored: bytes) -> list[KnownTable]:
    described, _, arrays = zlib.decompress(stored).partition(b"\n") if stored else (b"[]", b"", b"")
    numbers, tables = np.frombuffer(arrays, "<u4"), []
    for fields in json.loads(described):
        shape = len(fields["terms"]), FIRST_CELL + len(fields["columns"])
        rows, numbers = np.split(numbers, [shape[0] * shape[1]])
        columns = [KnownColumn(**column) for column in fields["columns"]]
        tables.append(KnownTable(**fields | {"columns": columns, "rows": rows.reshape(shape, order="F").copy()}))
    return tables
