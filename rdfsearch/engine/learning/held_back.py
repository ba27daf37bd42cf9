"""Confirmations as queries that a learner has not seen, and the trial of a challenger on them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_softmax

from rdfsearch.engine.classifiers.gate import is_clear

DEPTH = 10
FLOOR = -1e4  # stands for −∞ in sums
TOLERATED_LOSS = 0.015  # of nDCG, for the entities that nobody has confirmed

SEEN, UNSEEN = 0, 1  # the two ways in which `Folds` holds a confirmation back


@dataclass
class Trial:
    """One learner's nDCG@10 on held-back queries, added to whatever passed before it."""

    name: str
    before: float
    after: float
    others: float  # the change since the first stage, where the query's entity had no confirmations to learn from
    passes: bool


@dataclass(frozen=True)
class HeldBack:
    """Every query's candidates, with the scores of what serves so far. Those are 2 × queries × candidates."""

    candidates: np.ndarray  # queries × candidates
    is_right: np.ndarray
    right_counts: np.ndarray  # of each query, among the candidates or not
    folds: np.ndarray  # in which each query is seen
    first: np.ndarray  # the first stage's log probabilities; −∞ for what it does not find
    scores: np.ndarray

    def rows(self, wanted: np.ndarray) -> "HeldBack":
        return HeldBack(
            self.candidates[wanted],
            self.is_right[wanted],
            self.right_counts[wanted],
            self.folds[wanted],
            self.first[wanted],
            self.scores[:, wanted],
        )

    def ndcg(self, scores: np.ndarray) -> np.ndarray:
        """Of each query, with binary gains. An entity that nobody judged counts as wrong."""
        return (discounts(scores) * self.is_right).sum(axis=-1) / self._ideal

    def is_tolerable(self, scores: np.ndarray) -> bool:
        return self._change_for_others(scores) >= -TOLERATED_LOSS

    def trial(self, name: str, scores: np.ndarray) -> Trial:
        """The challenger must gain clearly, and gain clearly more than it would if the answers were shuffled.

        Lifting the entities that are often confirmed, whatever is said, does the first and not the second.
        """
        changes = (discounts(scores[SEEN]) - discounts(self.scores[SEEN])) / self._ideal[:, None]
        gains = (changes * self.is_right).sum(axis=1)
        by_chance = (changes * self._right_elsewhere()).sum(axis=1)
        return self._trial(name, scores, is_clear(gains) and is_clear(gains - by_chance))

    def calibration_trial(self, name: str, scores: np.ndarray) -> Trial:
        """The same for a challenger that changes the probabilities more than their order.

        The right answers must become clearly likelier, and be clearly likelier than shuffled ones. Doubting everything
        does the first, and not the second.
        """
        before, after = (log_softmax(np.maximum(each[SEEN], FLOOR), axis=1) for each in (self.scores, scores))
        right, elsewhere = (
            _shares(each * np.isfinite(self.first)) for each in (self.is_right, self._right_elsewhere())
        )
        gains, leads = ((after - before) * right).sum(axis=1), (after * (right - elsewhere)).sum(axis=1)
        return self._trial(name, scores, is_clear(gains) and is_clear(leads[(gains != 0) & elsewhere.any(axis=1)]))

    def cross_fitted(self, challenger: Callable[["HeldBack", np.ndarray], np.ndarray]) -> np.ndarray:
        """Scores for every query from settings that were chosen on the other folds, so that choosing earns nothing.

        The challenger is given those folds and their rows, and returns scores for all the queries.
        """
        scores = self.scores.copy()
        for fold in np.unique(self.folds):
            if (others := self.folds != fold).any():
                scores[:, ~others] = challenger(self.rows(others), others)[:, ~others]
        return scores

    def serving(self, scores: np.ndarray) -> "HeldBack":
        return replace(self, scores=scores)

    @property
    def _ideal(self) -> np.ndarray:
        return np.cumsum(1 / np.log2(np.arange(DEPTH) + 2))[np.minimum(self.right_counts, DEPTH) - 1]

    def _trial(self, name: str, scores: np.ndarray, passes: bool) -> Trial:
        before, after = (float(self.ndcg(each[SEEN]).mean()) for each in (self.scores, scores))
        return Trial(name, before, after, self._change_for_others(scores), passes)

    def _change_for_others(self, scores: np.ndarray) -> float:
        return float(np.mean(self.ndcg(scores[UNSEEN]) - self.ndcg(self.first)))

    def _right_elsewhere(self) -> np.ndarray:
        """For each candidate, the share of the other queries that it answers."""
        counts = np.bincount(self.candidates[self.is_right], minlength=self.candidates.max() + 1)
        return (counts[self.candidates] - self.is_right) / max(len(self.candidates) - 1, 1)


def _shares(weights: np.ndarray) -> np.ndarray:
    totals = weights.sum(axis=1, keepdims=True)
    return weights / np.where(totals, totals, 1)


def discounts(scores: np.ndarray) -> np.ndarray:
    """What each candidate's place is worth in DCG. Of equal scores the earlier leads, as in a search."""
    leaders = np.argsort(-scores, axis=-1, kind="stable")[..., :DEPTH]
    worth = np.zeros(scores.shape)
    np.put_along_axis(worth, leaders, 1 / np.log2(np.arange(leaders.shape[-1]) + 2), axis=-1)
    return worth * np.isfinite(scores)
