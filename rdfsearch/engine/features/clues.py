"""What a visitor says about the thing that they are looking for."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from kxsite.engine.arrays import distinct
from rdfsearch.engine.features.matrix import Features

# A stated number matches a recorded one this near to it on the facet's scale: within 25% for most measurements.
NEAR = math.log(1.25)


@dataclass(frozen=True)
class Trait:
    """The thing has, or lacks, a feature."""

    facet: int
    feature: int
    absent: bool = False
    asked: bool = field(default=False, compare=False)  # the reply to a question, which the visitor did not volunteer
    picked: bool = field(default=False, compare=False)  # a reply that chose it among its facet's values
    others: tuple[int, ...] = ()  # features that would do as well, as in "brown or grey"

    @property
    def features(self) -> tuple[int, ...]:
        return self.feature, *self.others


@dataclass(frozen=True)
class Measure:
    """A number of the thing's is, or is not, in a range. Where `low` equals `high` it is about that much."""

    facet: int
    low: float
    high: float
    absent: bool = False
    asked: bool = field(default=False, compare=False)

    @property
    def is_estimate(self) -> bool:
        return self.low == self.high

    @property
    def is_bounded(self) -> bool:
        return math.isfinite(self.high - self.low)

    def bounds(self, features: Features) -> tuple[float, float]:
        """The recorded numbers that count as a match."""
        if not self.is_estimate:
            return self.low, self.high
        scale = features.scale(self.facet)
        centre = scale.position_of(self.low)
        return min(self.low, scale.number(centre - NEAR)), max(self.high, scale.number(centre + NEAR))

    def positions(self, features: Features) -> tuple[float, float]:
        """The same on the facet's scale."""
        scale = features.scale(self.facet)
        low, high = (bound if math.isinf(bound) else scale.position_of(bound) for bound in (self.low, self.high))
        return (low - NEAR, high + NEAR) if self.is_estimate else (low, high)


Clue = Trait | Measure


def either(traits: list[Trait]) -> Trait:
    """The clue that any of these satisfies."""
    first, *others = dict.fromkeys(feature for trait in traits for feature in trait.features)
    return replace(traits[0], feature=first, others=tuple(others))


def exactly_between(facet: int, low: float, high: float) -> Measure:
    """Equal ends would make an estimate, so the high one then moves up by the least that it can."""
    return Measure(facet, low, math.nextafter(high, math.inf) if low == high else high)


def having(features: Features, clue: Clue) -> np.ndarray:
    """The entities of which the data says what the clue names, whether the visitor affirms or denies it."""
    if isinstance(clue, Trait):
        postings = [features.postings[feature] for feature in clue.features]
        return distinct(np.concatenate(postings)) if clue.others else postings[0]
    low, high = clue.bounds(features)
    numbers = features.nearest(clue.facet, features.numbers.values_of(clue.facet), low)
    return features.numbers[clue.facet][(numbers >= low) & (numbers <= high)]


def contradicts(one: Clue, other: Clue) -> bool:
    """Whether two clues are about the same feature or the same number, so that a description needs only one."""
    if isinstance(one, Trait) and isinstance(other, Trait):
        return not set(one.features).isdisjoint(other.features)
    if one.asked and other.asked:  # replies close in on a number, and any of them may be the mistake
        return one == other
    return one.facet == other.facet
