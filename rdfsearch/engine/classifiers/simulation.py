"""Descriptions such as people give, with their mistakes, to train on."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.features.matrix import Features

FITTING_QUERIES = 500
CLUES = (2, 8)
MISTAKES = (0, 1, 2)
MISTAKE_PROBABILITIES = (0.55, 0.33, 0.12)
DENIAL_PROBABILITY = 0.15
GAP_PROBABILITY = 0.05
TOPIC_PROBABILITY = 0.7
NUMBER_NOISE = (0.04, 0.22)  # how far out people's numbers are, from a careful one to a careless one


@dataclass
class SimulatedQuery:
    entity: int
    clues: list[Clue]
    gap: int | None  # a facet to treat as missing from the entity's record


def popularity(features: Features) -> np.ndarray:
    """The better an entity is recorded, the likelier it is to be described. The first few traits count most."""
    return np.minimum(features.detail, CLUES[1]).astype(float) ** 2


def simulate_queries(features: Features, count: int, seed: int) -> list[SimulatedQuery]:
    weights = popularity(features)
    if not weights.any():
        return []
    visitor = _SimulatedVisitor(features, np.random.default_rng(seed))
    return [
        visitor.describe(int(entity))
        for entity in visitor.random.choice(len(weights), count, p=weights / weights.sum())
    ]


def fitting_queries(features: Features, seed: int) -> list[SimulatedQuery]:
    """As many as the noisy-channel model is fitted on."""
    return simulate_queries(features, FITTING_QUERIES, seed)


class _SimulatedVisitor:
    def __init__(self, features: Features, random: np.random.Generator) -> None:
        self.features, self.random = features, random
        self.described = np.flatnonzero(features.detail)

    def describe(self, entity: int) -> SimulatedQuery:
        true_clues = self._on_topic(self._true_clues(entity))
        noise = self.random.uniform(*NUMBER_NOISE)
        chosen = self.random.permutation(len(true_clues))[: self.random.integers(*CLUES)]
        clues = [self._roughly(true_clues[at], noise) for at in chosen]
        gap = clues[0].facet if self.random.random() < GAP_PROBABILITY else None
        mistakes = min(self.random.choice(MISTAKES, p=MISTAKE_PROBABILITIES), len(clues) // 2)
        clues += [self._mistake(true_clues) for _ in range(mistakes)]
        if self.random.random() < DENIAL_PROBABILITY and isinstance(other := self._of_another(), Trait):
            wrongly = self.random.random() < 0.1
            if wrongly or other.feature not in self.features.traits[entity]:
                clues.append(Trait(other.facet, other.feature, absent=True))
        return SimulatedQuery(entity, list(dict.fromkeys(clues)), gap)

    def _true_clues(self, entity: int) -> list[Clue]:
        features = self.features
        cells = features.traits.gather(np.array([entity]))[1]
        cells = cells[features.listed[features.traits.columns[cells]]]
        held, shares = features.traits.columns[cells], features.shares_at(cells)
        if (shares < 1).any():  # one sighting, in which at least the commonest value shows
            held = held[(self.random.random(len(held)) < shares) | (shares == shares.max())]
        true_clues: list[Clue] = [
            Trait(*pair) for pair in zip(features.facet[held].tolist(), held.tolist(), strict=True)
        ]
        for facet, numbers in features.numbers_of(entity).items():
            if features.facets[facet].askable:
                number = self._specimen(facet, numbers)
                true_clues.append(Measure(facet, number, number))
        return true_clues

    def _specimen(self, facet: int, numbers: list[float]) -> float:
        """The number of the one at hand, which may lie anywhere in a span."""
        if len(numbers) == 1 or not self.features.facets[facet].has_spans:
            return numbers[0]
        scale = self.features.scale(facet)
        low, high = sorted(map(scale.position_of, numbers))
        return scale.number(self.random.uniform(low, high))

    def _on_topic(self, true_clues: list[Clue]) -> list[Clue]:
        """People notice some kinds of thing and not others."""
        noticed = {
            facet for facet in sorted({clue.facet for clue in true_clues}) if self.random.random() < TOPIC_PROBABILITY
        }
        return [clue for clue in true_clues if clue.facet in noticed] or true_clues

    def _roughly(self, clue: Clue, noise: float) -> Clue:
        if isinstance(clue, Trait):
            return clue
        scale = self.features.scale(clue.facet)
        number = scale.number(scale.position_of(clue.low) + noise * self.random.normal())
        return Measure(clue.facet, number, number)

    def _mistake(self, true_clues: list[Clue]) -> Clue:
        """A number that is far out, something true of another entity, or a sibling of a true value."""
        true_clue = true_clues[self.random.integers(len(true_clues))]
        if isinstance(true_clue, Measure):
            return self._roughly(true_clue, 1.2)
        if self.random.random() < 0.5:
            return self._of_another()
        siblings = self.features.of_facet(true_clue.facet)
        return Trait(true_clue.facet, int(self.random.integers(siblings.start, siblings.stop)))

    def _of_another(self) -> Clue:
        true_clues = self._true_clues(int(self.random.choice(self.described)))
        return self._roughly(true_clues[self.random.integers(len(true_clues))], 0.1)
