"""Scores against the truth."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

FPR_GRID = np.linspace(0, 1, 101)  # where ROC curves are read, so that they can be averaged
CONFIDENCE_BINS = 10


@dataclass
class ClassificationMetrics:
    """The paper's measures. All but the error are of one class against the rest, averaged over the classes."""

    error: float
    sensitivity: float
    specificity: float
    auc: float
    roc: list[float]  # the hit rate at each of FALSE_ALARMS

    @classmethod
    def of(cls, scores: np.ndarray, truth: np.ndarray) -> "ClassificationMetrics":
        from sklearn.metrics import auc, roc_curve

        guesses = scores.argmax(axis=1)
        by_class = []
        for wanted in np.unique(truth):
            is_it = truth == wanted
            false_alarms, hits, _ = roc_curve(is_it, scores[:, wanted])
            rates = [np.mean(guesses[is_it] == wanted), np.mean(guesses[~is_it] != wanted), auc(false_alarms, hits)]
            by_class.append([*rates, *np.interp(FPR_GRID, false_alarms, hits)])
        sensitivity, specificity, area, *roc = np.mean(by_class, axis=0).tolist()
        return cls(float(np.mean(guesses != truth)), sensitivity, specificity, area, roc)


@dataclass
class RankMetrics:
    """Where the described entity came. Equal scores count as if they were in random order."""

    top1: float
    top5: float
    mrr: float
    confidence: float  # the probability that was given to the first result

    @classmethod
    def of(cls, log_odds: np.ndarray, entity: int) -> "RankMetrics":
        ranks = np.arange(np.sum(log_odds > log_odds[entity]), np.sum(log_odds >= log_odds[entity])) + 1
        return cls(*(float(np.mean(each)) for each in (ranks == 1, ranks <= 5, 1 / ranks, softmax(log_odds).max())))


def calibration_error(placings: list[RankMetrics]) -> float:
    """The mean gap between the first result's probability and how often it is right, in bins of that probability."""
    confidence, right = np.array([(placing.confidence, placing.top1) for placing in placings]).T
    bins = np.minimum(confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(placings))
