"""How much a learner's log odds count beside those of whatever ranks before it."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from rdfsearch.engine.learning.held_back import FLOOR, HeldBack

MIN_SHARE = 0.05  # of the earlier scores, however little they help: the weights are relative to it
PRIOR_STEPS = np.arange(0, 16, 1 / 64)


@dataclass
class Prediction:
    """A learner's view of the held-back candidates, laid out as their scores are."""

    log_odds: np.ndarray
    popularity: np.ndarray  # log(1 + its confirmations of the candidate), if it has anything to say of the query

    def rows(self, wanted: np.ndarray) -> "Prediction":
        return Prediction(self.log_odds[:, wanted], self.popularity[:, wanted])


@dataclass
class Weighting:
    weight: float = 0.0
    prior_weight: float = 0.0  # of the popularity

    def __call__(self, prediction: Prediction) -> np.ndarray:
        return self.weight * prediction.log_odds + self.prior_weight * prediction.popularity

    @classmethod
    def fit(cls, held: HeldBack, prediction: Prediction) -> "Weighting":
        """The likeliest, with less of the prior until the unconfirmed entities lose no more than is tolerated."""
        share, weight, prior = _likeliest(held, prediction)
        options = [cls(weight / share, (prior - step) / share) for step in PRIOR_STEPS.tolist()]
        first = bisect_left(options, True, key=lambda option: held.is_tolerable(held.scores + option(prediction)))
        return options[first] if first < len(options) else cls()


def _likeliest(held: HeldBack, prediction: Prediction) -> list[float]:
    """Stacking by a conditional logit model, with a weak Gaussian prior on changing nothing."""
    from scipy.optimize import minimize

    is_found = np.isfinite(held.scores)
    inputs = np.array([np.where(is_found, held.scores, 0), prediction.log_odds, prediction.popularity], float)
    targets = (held.is_right & is_found) / held.right_counts[:, None]
    totals, start = targets.sum(axis=-1, keepdims=True), np.array([1.0, 0, 0])

    def loss(shares: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.where(is_found, np.tensordot(shares, inputs, 1), FLOOR), axis=-1)
        value = np.sum((shares - start) ** 2) / 2 - np.sum(targets * logs)
        return value, shares - start + np.tensordot(inputs, totals * np.exp(logs) - targets, 3)

    return minimize(loss, start, jac=True, bounds=[(MIN_SHARE, None), (0, None), (None, None)], tol=1e-6).x.tolist()
