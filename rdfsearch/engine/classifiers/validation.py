"""Descriptions that no model was trained on, to calibrate models and to compare them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy  # its parts load on first use, which a small change may never come to

from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.simulation import SimulatedQuery, simulate_queries
from rdfsearch.engine.features.clues import Clue, Trait
from rdfsearch.engine.features.matrix import Features

MAX_QUERIES = 1000
QUERIES_PER_ENTITY = 5
MAX_SCORES = 5_000_000  # descriptions × entities, which calibration holds in memory
SHARE_BOUNDS = (0.01, 100.0)


@dataclass
class ValidationSet:
    features: Features
    entities: np.ndarray
    descriptions: list[list[Clue]]

    @classmethod
    def of(cls, features: Features, random: np.random.Generator) -> "ValidationSet":
        count = min(MAX_QUERIES, QUERIES_PER_ENTITY * features.entity_count, MAX_SCORES // features.entity_count)
        queries = simulate_queries(features, count, int(random.integers(1, 2**31)))
        descriptions = [query.clues + _unrecorded(features, query, random) for query in queries]
        return cls(features, np.array([query.entity for query in queries]), descriptions)

    def only(self, wanted: Callable[[Clue], bool]) -> "ValidationSet":
        return ValidationSet(self.features, self.entities, [list(filter(wanted, clues)) for clues in self.descriptions])

    def scores(self, model: Classifier) -> np.ndarray:
        """Description × entity."""
        return np.array([model.log_odds(self.features, clues) for clues in self.descriptions])

    def ranks(self, model: Classifier) -> np.ndarray:
        """Of each described entity, from 1. Entities that tie share the middle of their places."""
        scores = self.scores(model)
        own = scores[np.arange(len(scores)), self.entities, None]
        return (scores > own).sum(axis=1) + ((scores == own).sum(axis=1) + 1) / 2

    def shares(self, *models: Classifier) -> list[float]:
        """The maximum-likelihood weights of the models' log odds: temperature scaling for one, a blend for several."""
        from scipy.optimize import minimize

        scores = np.array([self.scores(model) for model in models])
        scores -= scores[:, np.arange(len(self.entities)), self.entities, None]
        start = np.full(len(models), 1 / len(models))

        def loss(shares: np.ndarray) -> tuple[float, np.ndarray]:
            # A penalty on leaving the start keeps a dataset with no wrong answers from ending in certainty.
            logs = scipy.special.log_softmax(np.tensordot(shares, scores, 1), axis=1)
            value = np.sum(np.log(shares / start) ** 2) - logs[np.arange(len(logs)), self.entities].sum()
            return value, np.tensordot(scores, np.exp(logs), 2) + 2 * np.log(shares / start) / shares

        return minimize(loss, start, jac=True, bounds=[SHARE_BOUNDS] * len(models), tol=1e-5).x.tolist()


def _unrecorded(features: Features, query: SimulatedQuery, random: np.random.Generator) -> list[Clue]:
    """A gap in the data: the visitor speaks of a facet for which the entity has no value."""
    if query.gap is None:
        return []
    options = np.flatnonzero(features.listed & ~np.isin(features.facet, features.facet[features.traits[query.entity]]))
    if not len(options):
        return []
    sizes = features.postings.sizes[options]
    feature = int(random.choice(options, p=sizes / sizes.sum()))
    return [Trait(int(features.facet[feature]), feature)]
