"""Replacing, dropping and inserting a few rows of large tables, at the cost of copying the rest."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kxsite.engine.arrays import Rows, Strings, distinct, pack, unpack


class _Run(NamedTuple):
    """Neighbouring rows of the old table, or of the new one."""

    is_new: bool
    start: int
    stop: int


@dataclass(frozen=True)
class Splice:
    """How the rows of an old table and of a new one make up a third.

    An array that this does not change is returned itself, so that the next build can share its file.
    """

    runs: list[_Run]

    @classmethod
    def of(cls, kept: np.ndarray, places: np.ndarray) -> "Splice":
        """`kept` masks the old rows. `places` has, in ascending order, the old row that each new one goes before."""
        wanted = np.insert(kept, places, True)
        rows = np.insert(np.arange(len(kept)), places, np.arange(len(places)))[wanted]
        is_new = np.insert(np.zeros(len(kept), bool), places, True)[wanted]
        starts = np.flatnonzero((np.diff(rows, prepend=-2) != 1) | np.diff(is_new, prepend=False))
        stops = rows[starts] + np.diff(starts, append=len(rows))
        return cls(list(map(_Run, is_new[starts].tolist(), rows[starts].tolist(), stops.tolist())))

    @classmethod
    def by_id(cls, old: np.ndarray, new: np.ndarray, changed: Collection[int]) -> "Splice":
        """For tables in the order of their ids. A changed row that the new table lacks is dropped."""
        return cls.of(~np.isin(old, list(changed)), old.searchsorted(new))

    def array(self, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        if self._leaves_alone(old, new):
            return old
        return np.concatenate([old[:0], *((new if run.is_new else old)[run.start : run.stop] for run in self.runs)])

    def vectors(self, old: np.ndarray | None, new: np.ndarray | None) -> np.ndarray | None:
        """None stands for nothing but rows of zeros."""
        if (either := new if old is None else old) is None:
            return None
        zeros = np.broadcast_to(np.float32(0), (max((run.stop for run in self.runs), default=0), either.shape[1]))
        vectors = self.array(zeros if old is None else old, zeros if new is None else new)
        return vectors if any(map(np.any, vectors)) else None

    def ragged(self, old: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, "Splice"]:
        """Given the offsets of rows of any length: the result's offsets, and the splice of the rows' cells."""
        offsets = np.concatenate([[0], np.cumsum(self.array(np.diff(old), np.diff(new)))])
        cells = (_Run(is_new, *(new if is_new else old)[[start, stop]].tolist()) for is_new, start, stop in self.runs)
        return offsets, Splice([run for run in cells if run.start < run.stop])

    def strings(self, old: Strings, new: Strings) -> Strings:
        offsets, cells = self.ragged(old.offsets, new.offsets)
        data = cells.array(old.data, new.data)
        return old if data is old.data and np.array_equal(offsets, old.offsets) else Strings(data, offsets)

    def rows(self, old: Rows, new: Rows) -> Rows:
        offsets, cells = self.ragged(old.offsets, new.offsets)
        return Rows(offsets, cells.array(old.columns, new.columns), cells.array(old.values, new.values))

    def bags(self, old: "Bags", new: "Bags") -> tuple["Bags", "Splice"]:
        """Also the splice of their names, for whatever else has a row for each name."""
        count, added = len(old.names), np.arange(len(new.names))
        # Until the names are merged, the new ones are numbered after the old.
        pairs = zip(old.fields, new.fields, strict=True)
        fields = [self.rows(mine, replace(its, columns=its.columns + count)) for mine, its in pairs]
        is_used = np.zeros(count + len(added), bool)
        for field in fields:
            is_used[field.columns] = True
        places = np.array([bisect_left(old.names, name) for name in new.names.unpacked], np.intp)
        known = [at for at, place in enumerate(places) if place < count and old.names[place] == new.names[at]]
        is_used[places[known]] = False
        names, numbers = Splice.of(is_used[:count], places), np.zeros(len(is_used), np.int32)
        order = names.array(np.arange(count), count + added)
        numbers[order] = np.arange(len(order))
        numbers[places[known]] = numbers[count + added[known]]
        renumbered = [replace(field, columns=numbers.take(field.columns)) for field in fields]
        return Bags(names.strings(old.names, new.names), renumbered), names

    def _leaves_alone(self, old: np.ndarray, new: np.ndarray) -> bool:
        at = 0
        for is_new, start, stop in self.runs:
            if not (np.array_equal(new[start:stop], old[at : at + stop - start]) if is_new else start == at):
                return False
            at += stop - start
        return at == len(old)


@dataclass
class Bags:
    """Which names each row has in each of some fields, and how often: the stems of an item's title and of its tags."""

    names: Strings  # sorted, and each in use
    fields: list[Rows]  # row → positions in `names`

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> "Bags":
        """With one field, in which a row has a name or not."""
        cells: list[str] = []
        sizes = []
        for own in rows:
            cells += own
            sizes.append(len(own))
        position = {name: at for at, name in enumerate(sorted(set(cells)))}
        columns = np.fromiter(map(position.__getitem__, cells), np.int32)
        return cls(Strings.of(position), [distinct_rows(np.array(sizes, np.intp), columns)])

    def matrices(self) -> Iterator[sparse.csr_array]:
        for field in self.fields:
            yield sparse.csr_array((field.values, field.columns, field.offsets), shape=(len(field), len(self.names)))


def distinct_rows(sizes: np.ndarray, columns: np.ndarray) -> Rows:
    """From the columns of each row in turn, which may repeat."""
    return Rows.of(len(sizes), *unpack(distinct(pack(np.repeat(np.arange(len(sizes)), sizes), columns))))


def rows_of(matrix: sparse.csr_array) -> Rows:
    matrix.sort_indices()
    return Rows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data)
