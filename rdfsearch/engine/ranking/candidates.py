"""The entities that a question is chosen for, and their features."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import best, firsts
from rdfsearch.engine.features.matrix import Features

MIN_CANDIDATES, MAX_CANDIDATES = 20, 1000
NEGLIGIBLE = 1e-3  # of the leader's probability


@dataclass
class Candidates:
    entities: np.ndarray
    weights: np.ndarray


@dataclass
class Held:
    """The candidates' features, as the cells of a sparse table."""

    options: np.ndarray  # the distinct features
    option: np.ndarray  # of each cell, as are the others
    which: np.ndarray  # candidate
    weights: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, features: Features, candidates: Candidates, stated: bool = False) -> "Held":
        which, cells = features.traits.gather(candidates.entities)
        if stated:
            kept = features.traits.values[cells] & features.listed[features.traits.columns[cells]]
            which, cells = which[kept], cells[kept]
        options, option = np.unique(features.traits.columns[cells], return_inverse=True)
        return cls(options, option, which, candidates.weights[which], features.shares_at(cells))

    def summed(self, values: np.ndarray) -> np.ndarray:
        """For each option, weighted by the candidates' probabilities."""
        return np.bincount(self.option, self.weights * values, len(self.options))

    def table(self, options: np.ndarray, candidates: int) -> np.ndarray:
        """Some of the options × every candidate: the shares."""
        row = np.full(len(self.options), -1)
        row[options] = np.arange(len(options))
        table = np.zeros((len(options) + 1, candidates))  # the last row takes the other options
        table[row[self.option], self.which] = self.shares
        return table[:-1]

    def known(self, features: Features) -> np.ndarray:
        """For each facet, the probability that the entity has a value."""
        facets = features.facet[self.options][self.option]
        once = firsts(self.which, facets)  # an entity's features are sorted by facet
        return np.bincount(facets[once], self.weights[once], len(features.facets))


def likely_candidates(probabilities: np.ndarray) -> Candidates | None:
    if not (highest := probabilities.max()):
        return None
    likely = np.flatnonzero(probabilities >= NEGLIGIBLE * highest)
    if len(likely) < MIN_CANDIDATES:
        likely = best(probabilities, MIN_CANDIDATES)
        likely = likely[probabilities[likely] > 0]
    weights = probabilities[likely].astype(float)
    if len(likely) > MAX_CANDIDATES:
        # Systematic resampling, so that the start of the alphabet does not stand for a flat distribution.
        mass = np.cumsum(weights, out=weights)
        drawn = mass.searchsorted((np.arange(MAX_CANDIDATES) + 0.5) * mass[-1] / MAX_CANDIDATES)
        drawn, weights = np.unique(drawn, return_counts=True)
        likely = likely[drawn]
    return Candidates(likely.astype(np.int32), weights / weights.sum())
