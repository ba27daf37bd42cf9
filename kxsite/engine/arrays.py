"""Containers that can be memory-mapped from a build, and the array operations that go with them."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise

import numpy as np


@dataclass
class Strings:
    """A list of strings, packed as UTF-8."""

    data: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        encoded = list(map(str.encode, strings))
        offsets = np.zeros(len(encoded) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)), out=offsets[1:])
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        data, offsets = self._views
        return str(data[offsets[index] : offsets[index + 1]], "utf-8")

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        """These take a third of the time to index that the arrays do."""
        return self.data.data, self.offsets.data

    @cached_property
    def unpacked(self) -> list[str]:
        """Every string at once: for a job that visits them all, not for a request."""
        data = self.data.tobytes()
        return [data[start:end].decode() for start, end in pairwise(self.offsets.tolist())]

    def at(self, positions: Sequence[int] | np.ndarray) -> list[str]:
        return self.take(np.asarray(positions, np.intp)).unpacked if len(positions) else []

    def take(self, positions: np.ndarray) -> "Strings":
        """These strings, in this order. Neighbours are copied together, so a few gaps in a long list cost little."""
        offsets = np.concatenate([[0], np.cumsum(self.offsets[positions + 1] - self.offsets[positions])])
        is_first = np.diff(positions, prepend=-2) != 1
        starts, ends = self.offsets[positions[is_first]], self.offsets[positions[np.roll(is_first, -1)] + 1]
        runs = map(self.data.data.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        return Strings(np.frombuffer(b"".join(runs), np.uint8), offsets)

    def used_by(self, positions: np.ndarray) -> tuple["Strings", np.ndarray]:
        """Only the strings that are at these positions, and the positions among them."""
        is_used = np.zeros(len(self), bool)
        is_used[positions] = True
        if is_used.all():
            return self, positions
        return self.take(np.flatnonzero(is_used)), (np.cumsum(is_used, dtype=np.int32) - 1)[positions]

    def merged(self, others: list[str]) -> tuple["Strings", np.ndarray, np.ndarray]:
        """The union of a sorted list and some distinct strings, and where in it the strings of each are."""
        order = sorted(range(len(others)), key=others.__getitem__)
        ordered = list(map(others.__getitem__, order))
        own: Strings | list[str] = self.unpacked if 20 * len(others) > len(self) else self  # 20 looks for each
        places, is_new = np.zeros(len(others), np.int64), np.ones(len(others), bool)
        if size := len(own):
            found = [bisect_left(own, string) for string in ordered]
            places[:], is_new[:] = found, [at == size or own[at] != s for at, s in zip(found, ordered, strict=True)]
        new = Strings.of(compress(ordered, is_new.tolist()))
        offsets = np.concatenate([self.offsets, self.offsets[-1] + new.offsets[1:]])
        sources = np.insert(np.arange(size), places[is_new], size + np.arange(len(new)))
        position, placed = np.empty(len(sources), np.int32), np.empty(len(others), np.int32)
        position[sources] = np.arange(len(sources))
        placed[order] = position[np.where(is_new, size + np.cumsum(is_new) - 1, places)]
        return Strings(np.concatenate([self.data, new.data]), offsets).take(sources), position[:size], placed

    def find(self, string: str) -> int | None:
        """The position of a string in a sorted list."""
        index = bisect_left(self, string)
        return index if index < len(self) and self[index] == string else None

    def starting(self, prefix: str) -> range:
        """The positions in a sorted list of the strings that have this prefix."""
        return range(bisect_left(self, prefix), bisect_left(self, prefix + "\U0010ffff"))


@dataclass
class Rows:
    """A sparse matrix by rows: each row has sorted columns, and a value for each."""

    offsets: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, count: int, rows: np.ndarray, columns: np.ndarray, values: np.ndarray | None = None) -> "Rows":
        order = sort_order(rows, columns)
        offsets = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=count))])
        kept = np.ones(len(rows), bool) if values is None else values[order]
        return cls(offsets, columns[order].astype(np.int32), kept)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.columns[self.offsets.item(row) : self.offsets.item(row + 1)]

    def values_of(self, row: int) -> np.ndarray:
        return self.values[self.offsets.item(row) : self.offsets.item(row + 1)]

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    def cell_rows(self) -> np.ndarray:
        """The row of each cell, to go with `columns` and `values`."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def gather(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every cell of the given rows, as (index into `rows`, index into `columns` and `values`)."""
        return expand_ranges(self.offsets[rows], self.offsets[rows + 1])

    def gather_within(self, rows: np.ndarray, budget: int) -> tuple[np.ndarray, np.ndarray]:
        """`gather`, with long rows that are asked for many times cut short. See `ends_within`."""
        starts = self.offsets[rows]
        return expand_ranges(starts, ends_within(starts, self.offsets[rows + 1], budget))


def expand_ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every position in some ranges, as (which range, position)."""
    sizes = ends - starts
    which = np.repeat(np.arange(len(sizes)), sizes)
    return which, np.arange(len(which)) + (starts - (np.cumsum(sizes) - sizes))[which]


def ends_within(starts: np.ndarray, ends: np.ndarray, budget: int) -> np.ndarray:
    """New ends for ranges that are disjoint or the same, so that those that repeat fit into a budget of positions.

    This bounds a join: n references to one range of n would give n². The longest are cut, all to one length.
    """
    sizes = ends - starts
    if sizes.sum() <= budget:
        return ends
    _, which, counts = np.unique(pack(starts, ends), return_inverse=True, return_counts=True)
    is_repeated = counts[which] > 1
    repeated = sizes[is_repeated]
    too_long = bisect_left(range(sizes.max() + 1), True, key=lambda size: np.minimum(repeated, size).sum() > budget)
    return np.where(is_repeated, np.minimum(ends, starts + max(1, too_long - 1)), ends)


def ranks_in_runs(*columns: np.ndarray) -> np.ndarray:
    """For each row of sorted columns, how many equal rows come before it."""
    positions = np.arange(len(columns[0]))
    return positions - np.maximum.accumulate(positions * firsts(*columns))


def pack(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """Two columns of non-negative 32-bit integers as one, which sorts like the pairs."""
    return high.astype(np.int64) << 32 | low


def unpack(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (pairs >> 32).astype(np.int32), (pairs & 0xFFFFFFFF).astype(np.int32)


def sort_order(*columns: np.ndarray) -> np.ndarray:
    """The stable order of rows of non-negative 32-bit integers, by the first column and then by the next.

    This is several times quicker than np.lexsort. numpy sorts numbers far faster than it finds their order, so each
    pass sorts as many columns as fit into one number, with the row's position in its lowest bits.
    """
    waiting = [(column, int(column.max(initial=0)).bit_length()) for column in columns]
    order = positions = np.arange(len(columns[0]))
    position_bits = len(positions).bit_length()
    while waiting:
        keys, used = positions.copy(), position_bits
        while waiting and (used == position_bits or used + waiting[-1][1] < 64):
            column, bits = waiting.pop()
            keys |= (column if order is positions else column[order]).astype(np.int64) << used
            used += bits
        keys.sort()
        keys &= (1 << position_bits) - 1
        order = keys if order is positions else order[keys]
    return order


def distinct_pairs(high: np.ndarray, low: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sorted, as two columns, and for each given pair the number of its row in them."""
    order = sort_order(high, low)
    high, low = high[order], low[order]
    is_first, numbers = firsts(high, low), np.empty(len(order), np.intp)
    numbers[order] = np.cumsum(is_first) - 1
    return high[is_first], low[is_first], numbers


def distinct(values: np.ndarray) -> np.ndarray:
    """Like np.unique, whose hash table is several times slower than a sort on large integer arrays."""
    ordered = np.sort(values)
    return ordered[firsts(ordered)]


def firsts(*columns: np.ndarray) -> np.ndarray:
    """Which rows of sorted columns differ from the row before."""
    first = np.zeros(len(columns[0]), bool)
    first[:1] = True
    for column in columns:
        first[1:] |= column[1:] != column[:-1]
    return first


def contains(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Which of `wanted` are in a sorted array."""
    if not len(ordered):
        return np.zeros(len(wanted), bool)
    return ordered.take(ordered.searchsorted(wanted.astype(ordered.dtype, copy=False)), mode="clip") == wanted


def positions_in(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each of `wanted` is among some distinct indices, or -1. This fills a table up to the largest."""
    table = np.full(max(known.max(initial=0), wanted.max(initial=0)) + 2, -1, np.int32)
    table[known] = np.arange(len(known))
    return table[wanted]


def unit_vectors(rows: np.ndarray) -> np.ndarray:
    """Each row at length 1. A row of zeros stays zero."""
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The positions of the highest scores, highest first; of equal ones, the earlier."""
    if count >= len(scores):
        return np.argsort(-scores, kind="stable")
    if count == 0:
        return np.empty(0, np.intp)
    # A sample sets a bar that enough scores reach and few pass. np.partition is slow where most scores are equal.
    threshold = np.sort(scores[:: math.isqrt(len(scores) // count) // 4 + 1])[-count]
    above = np.flatnonzero(scores > threshold)
    above = above[np.argsort(-scores[above], kind="stable")[:count]]
    if len(above) == count:
        return above
    return np.concatenate([above, np.flatnonzero(scores == threshold)[: count - len(above)]])
