"""The ways in which one facet can divide some taxa in two, for a printed key.

A set of taxa is an integer with a bit for each, since a key compares very many small sets.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, pairwise
from operator import or_

import numpy as np

from kxsite.engine.arrays import contains
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.features.matrix import Features

MAX_VALUES = 24  # in the two leads of a couplet
LEVELS = 3  # of a hierarchy of values
VALUE_COST = 0.06  # of a couplet's worth, for each further value that there is to read
REPEAT_COST = 4  # a power of how much the taxa grow by keying out under both leads
CLEAR_GAP, NARROW_GAP_WORTH = 0.5, 0.1  # on a facet's scale; and what is left of a couplet's worth with no gap
LEAST_GAP = 2e-4  # of a number, which is printed with five digits


@dataclass(frozen=True)
class Branch:
    clue: Clue  # a range includes its low end and not its high end
    taxa: int
    ruled_out: frozenset[int] = frozenset()  # the stated features that belong to the other lead


@dataclass(frozen=True)
class Split:
    worth: float
    branches: tuple[Branch, Branch]

    @property
    def repeats(self) -> int:
        """How many taxa go under both leads."""
        return (self.branches[0].taxa & self.branches[1].taxa).bit_count()


def members(taxa: int) -> Iterator[int]:
    while taxa:
        yield (taxa & -taxa).bit_length() - 1
        taxa &= taxa - 1


class Values:
    """A categorical facet. A taxon goes under each lead that has one of its values, and under both if it has none."""

    def __init__(self, features: Features, facet: int, taxa_with: dict[int, int]) -> None:
        """`taxa_with` has the taxa of each feature that is stated of any."""
        self.facet, self.taxa_with = facet, taxa_with
        self.lineages = _lineages(features, facet, list(taxa_with))

    def present(self, taxa: int, ruled_out: frozenset[int]) -> dict[int, int]:
        return {at: own & taxa for at, own in self.taxa_with.items() if own & taxa and at not in ruled_out}

    def is_always(self, condition: Trait, taxa: int, ruled_out: frozenset[int]) -> bool:
        return all(set(self.lineages[at]) & set(condition.features) for at in self.present(taxa, ruled_out))

    def best_split(self, taxa: int, ruled_out: frozenset[int]) -> Split | None:
        if len(present := self.present(taxa, ruled_out)) < 2:
            return None
        levels = range(min(max(len(self.lineages[at]) for at in present), LEVELS))
        splits = (self._split(taxa, present, level) for level in levels)
        return max(filter(None, splits), key=lambda split: split.worth, default=None)

    def _split(self, taxa: int, present: dict[int, int], level: int) -> Split | None:
        # A value is never set against a broader one that is stated too, as "rainforest" against "forest".
        named = {at: next(g for n, g in enumerate(self.lineages[at]) if n == level or g in present) for at in present}
        taxa_with: dict[int, int] = {}
        for feature, name in named.items():
            taxa_with[name] = taxa_with.get(name, 0) | present[feature]
        if not 1 < len(taxa_with) <= MAX_VALUES:
            return None
        order = _chained(taxa_with)
        sets, unknown = [taxa_with[name] for name in order], taxa & ~reduce(or_, taxa_with.values())
        before, after = list(accumulate(sets, or_, initial=unknown)), list(accumulate(sets[::-1], or_, initial=unknown))
        after.reverse()
        options = [(order[:at], before[at], after[at]) for at in range(1, len(order))]
        options += [([order[at]], sets[at] | unknown, before[at] | after[at + 1]) for at in range(1, len(order) - 1)]
        worths = [_worth(taxa.bit_count(), one.bit_count(), other.bit_count()) for _, one, other in options]
        if not (worth := max(worths)):
            return None
        first, one, other = options[worths.index(worth)]

        def branch(names: list[int], own: int) -> Branch:
            others = frozenset(feature for feature, name in named.items() if name not in names)
            return Branch(Trait(self.facet, names[0], others=tuple(names[1:])), own, others)

        branches = branch(first, one), branch([name for name in order if name not in first], other)
        return Split(worth / (1 + VALUE_COST * (len(order) - 2)), branches)


class Numbers:
    """A numeric facet. A taxon goes under each lead that its range reaches into, and under both if it has none."""

    def __init__(self, features: Features, facet: int, ranges: dict[int, tuple[float, float]]) -> None:
        self.facet, self.ranges, self.scale = facet, ranges, features.scale(facet)
        self.positions = {end: self.scale.position_of(end) for ends in ranges.values() for end in ends}

    def best_split(self, taxa: int, ruled_out: frozenset[int]) -> Split | None:
        ranges = {at: self.ranges[at] for at in members(taxa) if at in self.ranges}
        lows, highs = (sorted(ends[side] for ends in ranges.values()) for side in (0, 1))
        count, options = taxa.bit_count(), []
        for left, right in pairwise(sorted({*lows, *highs})):
            if right - left > LEAST_GAP * max(abs(left), abs(right)):
                below, above = count - len(lows) + bisect_left(lows, right), count - bisect_left(highs, right)
                clarity = min(NARROW_GAP_WORTH + (self.positions[right] - self.positions[left]) / CLEAR_GAP, 1)
                options.append((clarity * _worth(count, below, above), left, right))
        worth, left, right = max(options, default=(0, 0, 0))
        if not worth:
            return None
        bound = self._round_between(left, right)
        only_below = sum(1 << at for at, (_, high) in ranges.items() if high < bound)
        only_above = sum(1 << at for at, (low, _) in ranges.items() if low >= bound)
        less, more = Measure(self.facet, -math.inf, bound), Measure(self.facet, bound, math.inf)
        return Split(worth, (Branch(less, taxa & ~only_above), Branch(more, taxa & ~only_below)))

    def _round_between(self, left: float, right: float) -> float:
        if right - left == 1 and right.is_integer():  # as counts are
            return right
        middle, margin = (left + right) / 2, (right - left) / 5
        rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 6))
        return next((near for near in rounded if left + margin <= near <= right - margin), middle)


def characters(features: Features, entities: list[int], facets: list[int]) -> dict[int, Values | Numbers]:
    """By facet, with the taxa numbered as in `entities`."""
    taxa_with: dict[int, dict[int, int]] = {facet: {} for facet in facets}
    ranges: dict[int, dict[int, tuple[float, float]]] = {facet: {} for facet in facets}
    for taxon, entity in enumerate(entities):
        stated = features.stated(entity)
        for feature, facet in zip(stated.tolist(), features.facet[stated].tolist(), strict=True):
            if facet in taxa_with:
                taxa_with[facet][feature] = taxa_with[facet].get(feature, 0) | 1 << taxon
        for facet, numbers in features.numbers_of(entity).items():
            if facet in ranges:
                ranges[facet][taxon] = _range_of(features, facet, numbers)
    return {
        facet: Numbers(features, facet, ranges[facet])
        if features.facets[facet].scale
        else Values(features, facet, taxa_with[facet])
        for facet in facets
    }


def _range_of(features: Features, facet: int, numbers: list[float]) -> tuple[float, float]:
    """A lone measurement is a typical one, which specimens fall on either side of. A count or a year is exact."""
    measure = Measure(facet, min(numbers), max(numbers))
    return measure.bounds(features) if features.facets[facet].unit else (measure.low, measure.high)


def _worth(count: int, one: int, other: int) -> float:
    """The information that a couplet gives, and nothing unless each of its leads rules some taxon out."""
    if max(one, other) >= count:
        return 0.0
    left = (one * math.log(one) + other * math.log(other)) / (one + other)
    return (math.log(count) - left) * (count / (one + other)) ** REPEAT_COST


def _chained(taxa_with: dict[int, int]) -> list[int]:
    """The values in an order that keeps together those which the same taxa have."""
    rest, order, seen = dict(taxa_with), [], 0
    while rest:
        order.append(max(rest, key=lambda at: ((rest[at] & seen).bit_count() / rest[at].bit_count(), -at)))
        seen |= rest.pop(order[-1])
    return order


def _lineages(features: Features, facet: int, stated: list[int]) -> dict[int, list[int]]:
    """Each feature after the broader ones that it implies, the broadest first."""
    spellings, offered, wanted = features.spellings, features.offered_in(facet), np.array(stated, int)
    broader = offered[spellings.sizes[offered] > 1]
    lineages: dict[int, list[int]] = {feature: [] for feature in stated}
    for above in broader[np.argsort(-spellings.sizes[broader], kind="stable")].tolist():
        for feature in wanted[contains(np.sort(spellings[above]), features.value[wanted])].tolist():
            lineages[feature] += [above] if above != feature else []
    return {feature: [*above, feature] for feature, above in lineages.items()}
