"""How people see an entity: the chance that one who looks at it would affirm a feature."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.features.matrix import Features

PICK_EXPONENT = 1.25  # asked for one value, people name the commonest more often than its share says


@dataclass(frozen=True)
class Visitor:
    """One kind of visitor. The fields are parts of their replies."""

    guessing: float  # given at random
    similar_entities: float = 0.0  # true of the entity's like, whatever its own record says
    similar_values: float = 0.0  # naming a value that resembles the true one

    def smoothing(self, features: Features) -> np.ndarray:
        """`similar_entities` for each facet. Shares need none: they already say how sightings scatter."""
        return np.where(features.has_shares, 0, self.similar_entities)

    def says(self, seen: np.ndarray, options: np.ndarray | float = 2) -> np.ndarray:
        """The chance of a reply, from that of seeing the entity so. A guess falls on any of the options."""
        return self.guessing / options + (1 - self.guessing) * seen


@dataclass(frozen=True)
class ErrorRates:
    """The two kinds of visitor, as `Visitor` describes them. A careful one only slips now and then."""

    careless: float = 0.8  # the share of visitors
    careful_guessing: float = 0.1
    careless_guessing: float = 0.2
    similar_entities: float = 0.3
    similar_values: float = 0.2
    redundancy: float = 0.5  # how far a mistake is repeated in a reply that overlaps with it

    @property
    def careful_visitor(self) -> Visitor:
        return Visitor(self.careful_guessing)

    @property
    def careless_visitor(self) -> Visitor:
        return Visitor(self.careless_guessing, self.similar_entities, self.similar_values)


DEFAULT_RATES = ErrorRates()


def affirmation(features: Features, feature: int, visitor: Visitor = DEFAULT_RATES.careless_visitor) -> np.ndarray:
    """The chance that someone who looks at an entity sees this feature in it, before any guessing.

    It goes with `features.known[facet]`: of the other entities, the data says nothing.
    """
    return _seen(features, feature, visitor, 1.0)


def pick(features: Features, feature: int, visitor: Visitor) -> np.ndarray:
    """Like `affirmation`, for someone who must name one of the facet's values. This is Luce's choice rule."""
    facet = features.facet[feature]
    seen, totals = _seen(features, feature, visitor, PICK_EXPONENT), features.known.values_of(facet)
    if features.has_shares[facet]:
        cells = features.postings.gather(features.offered_in(facet))[1]
        totals = np.bincount(
            features.postings.columns[cells], features.shares[cells] ** PICK_EXPONENT, features.entity_count
        )[features.known[facet]]
    if smoothing := float(visitor.smoothing(features)[facet]):
        expected = features.resemblance.expected_total(features.offered_in(facet)).take(features.known[facet])
        totals = (1 - smoothing) * totals + smoothing * expected
    return np.asarray(seen / np.maximum(np.where(totals > 0, totals, 1), seen))


def _seen(features: Features, feature: int, visitor: Visitor, exponent: float) -> np.ndarray:
    resemblance, facet = features.resemblance, features.facet[feature]
    smoothing = float(visitor.smoothing(features)[facet])
    seen = smoothing * resemblance.expected(feature) if smoothing else np.zeros(features.entity_count, np.float32)
    sources = {feature: 1 - smoothing - visitor.similar_values}
    if visitor.similar_values:
        similar, weights = resemblance.mistaken_for[feature], resemblance.mistaken_for.values_of(feature)
        sources |= zip(similar.tolist(), (visitor.similar_values * weights).tolist(), strict=True)
        if not len(similar):  # then any value may be taken for it
            seen += visitor.similar_values / max(len(features.of_facet(facet)), 2)
    for source, weight in sources.items():
        np.add.at(seen, features.postings[source], weight * features.shares_of(source) ** exponent)
    known = features.known[facet]
    return np.minimum(seen if len(known) == len(seen) else seen.take(known), 1)
