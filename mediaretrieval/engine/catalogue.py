"""A library's items by tag, cluster, date and the like, as arrays that filter, count and sort them all at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kxsite.engine.arrays import Rows
from kxsite.engine.histogram import bins_for

TAG = "tag"
ORDERS = ("added", "date", "name")
_YEAR, _MONTH = 10_000, 100  # in a date as a number, such as 20120603, where an unknown month or day is 00


@dataclass(frozen=True)
class Entry:
    id: int
    name: str
    date: str
    values: dict[str, Sequence[str]]  # by facet


@dataclass(frozen=True)
class Choice:
    """An item needs every chosen tag, but only one value of any other facet, since it has no more than one."""

    values: dict[str, list[str]] = field(default_factory=dict)
    first: str = ""  # ISO dates, both within the range
    last: str = ""

    def toggled(self, facet: str, value: str) -> "Choice":
        chosen = self.values.get(facet, [])
        others = [each for each in chosen if each.casefold() != value.casefold()]
        return replace(self, values=self.values | {facet: others if others != chosen else [*chosen, value]})


@dataclass(frozen=True)
class Period:
    first: str
    last: str
    count: int


@dataclass(frozen=True)
class _Facet:
    names: list[str]  # each in its commonest spelling
    positions: dict[str, int]  # by the name in any letter case
    held: Rows  # item → positions

    @classmethod
    def of(cls, values: list[Sequence[str]]) -> "_Facet":
        spellings = Counter(value for own in values for value in own if value)
        names = {name.casefold(): name for name, _ in reversed(spellings.most_common())}
        positions = {key: position for position, key in enumerate(sorted(names))}
        pairs = {(row, positions[value.casefold()]) for row, own in enumerate(values) for value in own if value}
        held = Rows.of(len(values), *np.array(list(pairs), np.int32).reshape(-1, 2).T)
        return cls([names[key] for key in positions], positions, held)

    @cached_property
    def owners(self) -> np.ndarray:
        return self.held.cell_rows()

    def having(self, value: str) -> np.ndarray:
        cells = self.held.columns == self.positions.get(value.casefold(), -1)
        return np.bincount(self.owners[cells], minlength=len(self.held)) > 0


class Catalogue:
    def __init__(self, entries: Sequence[Entry], facets: Sequence[str]) -> None:
        """The entries are in the order that they were added."""
        self._ids = np.array([entry.id for entry in entries], np.int64)
        self._facets = {name: _Facet.of([entry.values[name] for entry in entries]) for name in facets}
        self._dates = np.array([_number(entry.date, "0") for entry in entries], np.int64)
        by_name = sorted(range(len(entries)), key=lambda row: entries[row].name.casefold())
        self._keys = {"added": self._ids, "date": self._dates, "name": np.argsort(by_name) + 1}

    def values(self, facet: str) -> list[str]:
        return self._facets[facet].names

    def spelling(self, facet: str, value: str) -> str | None:
        """As the library has it, if it does."""
        position = self._facets[facet].positions.get(value.casefold())
        return None if position is None else self._facets[facet].names[position]

    def listed(self, choice: Choice, order: str) -> np.ndarray:
        """The ids that match. `order` is one of ORDERS, with a minus to descend. Items without a date come last."""
        rows = np.flatnonzero(self._matching(choice))
        keys, sign = self._keys[order.lstrip("-")][rows], -1 if order.startswith("-") else 1
        return self._ids[rows[np.lexsort((sign * self._keys["name"][rows], sign * keys, keys == 0))]]

    def counts(self, choice: Choice, facet: str) -> dict[str, int]:
        """For each value, the items that have it and match the rest of the choice. The commonest come first."""
        rest = choice if facet == TAG else replace(choice, values=choice.values | {facet: []})
        found = self._facets[facet]
        counts = np.bincount(found.held.columns[self._matching(rest)[found.owners]], minlength=len(found.names))
        commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return {found.names[position]: int(counts[position]) for position in commonest.tolist()}

    def periods(self, choice: Choice) -> list[Period]:
        """The matching items by years. Within one year they go by months, and within one month by days."""
        dates = self._dates[self._matching(choice) & (self._dates > 0)]
        if len(np.unique(years := dates // _YEAR)) > 1:
            ends = zip(*(np.clip(end, years.min(), years.max()).astype(int) for end in bins_for(years)), strict=True)
            return [Period(str(low), str(high), int(((low <= years) & (years <= high)).sum())) for low, high in ends]
        months, days = dates[dates % _YEAR > 0] // _MONTH * _MONTH, dates[dates % _MONTH > 0]
        finest = months if len(np.unique(months)) > 1 else days if len(days) else months if len(months) else dates
        numbers, counts = np.unique(finest, return_counts=True)
        return [Period(date, date, count) for date, count in zip(map(_iso, numbers), counts.tolist(), strict=True)]

    def _matching(self, choice: Choice) -> np.ndarray:
        matching = np.ones(len(self._ids), bool)
        for facet, values in choice.values.items():
            if values:
                matching &= (np.all if facet == TAG else np.any)(list(map(self._facets[facet].having, values)), axis=0)
        if choice.first or choice.last:
            matching &= (max(_number(choice.first, "0"), 1) <= self._dates) & (self._dates <= _number(choice.last, "9"))
        return matching


def _number(date: str, unknown: str) -> int:
    return int(date.replace("-", "").ljust(8, unknown))


def _iso(number: int) -> str:
    return f"{number // _YEAR}-{number // _MONTH % 100:02}-{number % _MONTH:02}".replace("-00", "")
