"""Choosing the numeric facet that some words, a unit or a dimension such as size stand for."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kxsite.engine.arrays import contains
from kxsite.engine.text import units
from kxsite.engine.text.words import stems
from rdfsearch.engine.features.clues import Measure, having
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.amounts import Amount, amounts
from rdfsearch.engine.query.dimensions import GRADES, Dimension, dimensions_named
from rdfsearch.engine.query.facet_names import best_named, coverage, is_recorded, named_by
from rdfsearch.engine.query.synonyms import WHOLE_OR_PART
from rdfsearch.engine.query.tokens import Token

FACETS_TRIED = 200
WHOLE_FIRST = 20  # how much likelier an amount is of the whole thing than of a part that nobody named
MAX_SERIES = 20  # whole numbers up to this, without a unit, count or number something
SAMPLE = 2000


class Axis(NamedTuple):
    facet: int
    is_reversed: bool = False  # more of the dimension is less of the facet, as with age and the date of birth


class NumericFacets:
    """Those that the kind of thing in question has."""

    def __init__(self, index: DatasetIndex, pool: np.ndarray | None) -> None:
        self.index, self.features, self.pool = index, index.features, pool
        numeric = [at for at in self.features.numeric[:FACETS_TRIED].tolist() if self.features.facets[at].askable]
        self.coverage = {facet: coverage(index, facet, pool) for facet in numeric if is_recorded(index, facet, pool)}

    def spoken_of(self, words: list[Token], among: Collection[int] | None = None) -> list[int]:
        """The best recorded first. "Weighs" alone is the thing's own weight, and "egg weighs" its egg's."""
        among = self.coverage if among is None else among
        others = [word for word in words if not dimensions_named(word.word) and word.word not in GRADES]
        # A tail is part of a body, but its length is no body length.
        named = {facet: score for facet, score in named_by(self.index, others, among).items() if score > WHOLE_OR_PART}
        dimensions = tuple(dimension for word in words for dimension in dimensions_named(word.word))
        if axis := self.of_dimension(dimensions, named or among):
            return [axis.facet]
        return sorted(best_named(named), key=lambda facet: -self.coverage[facet])

    def of_dimension(self, dimensions: tuple[Dimension, ...], among: Collection[int] | None = None) -> Axis | None:
        for dimension in dimensions:
            facets = [f for f in (self.coverage if among is None else among) if self.is_years(f) == dimension.of_years]
            nouns = stems(dimension.nouns.split())
            ranks = {facet: len(nouns) for facet in facets if self._has_unit_like(facet, dimension.unit)}
            for rank, stem in reversed(list(enumerate(nouns))):
                ranks |= {facet: rank for facet in self.index.gazetteer.facets_with(stem) if facet in facets}
            if ranks:
                best = max(ranks, key=lambda facet: (self._is_of_whole(facet), -ranks[facet], self.coverage[facet]))
                return Axis(best, dimension.of_years)
        return None

    def measures(self, amount: Amount) -> dict[int, Measure]:
        """The amount in each facet that it can be of. Years, and the numbers of a short series, are meant exactly."""
        found = {}
        for facet in self.coverage:
            if not (amount.unit and self.is_years(facet)) and (measure := _in_unit_of(self.index, facet, amount)):
                is_exact = amount.is_bare and measure.is_estimate and (self.is_years(facet) or self._is_series(facet))
                found[facet] = replace(measure, high=math.nextafter(measure.high, math.inf)) if is_exact else measure
        return found

    def suits(self, amount: Amount, facet: int) -> bool:
        """Whether an amount may be of a facet that no word names."""
        if amount.unit:
            return bool(self.features.facets[facet].unit)
        return self.is_years(facet) == amount.may_be_years or (len(self.coverage) == 1 and not amount.is_bare)

    def fit(self, measure: Measure) -> float:
        """A number goes to the facet where entities have it."""
        entities = having(self.features, measure)
        count = len(entities) if self.pool is None else int(contains(self.pool, entities).sum())
        return (count + 0.02) * (WHOLE_FIRST if self._is_of_whole(measure.facet) else 1)

    def is_years(self, facet: int) -> bool:
        return self.features.facets[facet].is_year or self._is_whole_within(facet, 1000, 2100)

    def _is_series(self, facet: int) -> bool:
        return self._is_whole_within(facet, 0, MAX_SERIES)

    def _is_whole_within(self, facet: int, low: int, high: int) -> bool:
        sample = self.features.numbers.values_of(facet)[:SAMPLE]
        return not self.features.facets[facet].unit and bool((sample.clip(low, high).round() == sample).all())

    def _is_of_whole(self, facet: int) -> bool:
        """As "Adult body mass" is, and "Egg mass" and "Clutch size" are not."""
        words = self.index.gazetteer.facet_names[facet].split()
        return len(words) == 1 or not {"body", "total", "overall"}.isdisjoint(words)

    def _has_unit_like(self, facet: int, unit: str) -> bool:
        own = self.features.facets[facet].unit
        return bool(own and unit and units.conversion(own, unit))


def measure_in(index: DatasetIndex, facet: int, typed: str) -> Measure | None:
    """For a facet's own box, which takes any unit of the same kind."""
    amount = next(amounts(typed, index.gazetteer.is_unit), None)
    return _in_unit_of(index, facet, amount) if amount and amount.end - amount.start == len(typed) else None


def rounded(facet: int, low: float, high: float) -> Measure:
    return Measure(facet, float(f"{low:.10g}"), float(f"{high:.10g}"))


def _in_unit_of(index: DatasetIndex, facet: int, amount: Amount) -> Measure | None:
    unit = index.features.facets[facet].unit
    if (rule := units.conversion(amount.unit, unit) if amount.unit and unit else (1.0, 0.0)) is None:
        return None
    factor, offset = rule
    return rounded(facet, amount.low * factor + offset, amount.high * factor + offset)
