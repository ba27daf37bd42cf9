"""A library's items by tag, cluster, date and the like, as arrays that filter, count and sort them all at once."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kxsite.engine.arrays import Rows
from kxsite.engine.histogram import bins_for
from mediaretrieval.engine.splice import Bags, Splice, distinct_rows

TAG = "tag"
_YEAR, _MONTH = 10_000, 100  # in a date as a number, such as 20120603, where an unknown month or day is 00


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
    spellings: Bags
    names: list[str]  # each in its commonest spelling
    positions: dict[str, int]  # by the name in any letter case
    held: Rows  # item → positions

    @classmethod
    def of(cls, spellings: Bags) -> "_Facet":
        spelt, (held,) = spellings.names.unpacked, spellings.fields
        keys = [name.casefold() for name in spelt]
        uses = np.bincount(held.columns, minlength=len(spelt))
        commonest = {keys[at]: spelt[at] for at in np.argsort(uses, kind="stable").tolist()}
        positions = {key: position for position, key in enumerate(sorted(commonest))}
        columns = np.array([positions[key] for key in keys], np.int32)[held.columns]
        return cls(spellings, [commonest[key] for key in positions], positions, distinct_rows(held.sizes, columns))

    @cached_property
    def owners(self) -> np.ndarray:
        return self.held.cell_rows()

    def having(self, value: str) -> np.ndarray:
        cells = self.held.columns == self.positions.get(value.casefold(), -1)
        return np.bincount(self.owners[cells], minlength=len(self.held)) > 0


@dataclass(frozen=True)
class Catalogue:
    _ids: np.ndarray  # ascending, which is the order that they were added in
    _names: np.ndarray  # case-folded strings
    _dates: np.ndarray
    _facets: dict[str, _Facet]

    @classmethod
    def of(
        cls, ids: Sequence[int], names: Sequence[str], dates: Sequence[str], facets: dict[str, Iterable[Sequence[str]]]
    ) -> "Catalogue":
        """Each argument is a column, and so is each facet, which has the values of each item in turn."""
        return cls(
            np.array(ids, np.int64),
            np.array([name.casefold() for name in names], object),
            np.array([_number(date, "0") for date in dates], np.int64),
            {name: _Facet.of(Bags.of(values)) for name, values in facets.items()},
        )

    def spliced(self, new: "Catalogue", changed: Collection[int]) -> "Catalogue":
        """`new` has those of the changed items that are to be in the result."""
        splice = Splice.by_id(self._ids, new._ids, changed)
        spellings = {
            name: splice.bags(old.spellings, new._facets[name].spellings)[0] for name, old in self._facets.items()
        }
        return Catalogue(
            splice.array(self._ids, new._ids),
            splice.array(self._names, new._names),
            splice.array(self._dates, new._dates),
            {name: _Facet.of(bags) for name, bags in spellings.items()},
        )

    def values(self, facet: str) -> list[str]:
        return self._facets[facet].names

    def spelling(self, facet: str, value: str) -> str | None:
        """As the library has it, if it does."""
        position = self._facets[facet].positions.get(value.casefold())
        return None if position is None else self._facets[facet].names[position]

    def listed(self, choice: Choice, order: str) -> np.ndarray:
        """The ids that match. `order` is "added", "date" or "name", with a minus to descend. The undated come last."""
        by, step = order.lstrip("-"), -1 if order.startswith("-") else 1
        rows = (np.arange(len(self._ids)) if by == "added" else self._by_name)[::step]
        rows = rows[self._matching(choice)[rows]]
        if by == "date":
            rows = rows[np.lexsort((step * self._dates[rows], self._dates[rows] == 0))]
        return self._ids[rows]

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

    @cached_property
    def _by_name(self) -> np.ndarray:
        return np.argsort(self._names, kind="stable")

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
