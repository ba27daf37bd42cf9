"""Metrics of classification, ranking and calibration."""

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
    roc: list[float]  # the true positive rate at each of FPR_GRID

    @classmethod
    def of(cls, scores: np.ndarray, labels: np.ndarray) -> "ClassificationMetrics":
        from sklearn.metrics import auc, roc_curve

        predicted = scores.argmax(axis=1)
        by_class = []
        for wanted in np.unique(labels):
            is_it = labels == wanted
            fpr, tpr, _ = roc_curve(is_it, scores[:, wanted])
            rates = [np.mean(predicted[is_it] == wanted), np.mean(predicted[~is_it] != wanted), auc(fpr, tpr)]
            by_class.append([*rates, *np.interp(FPR_GRID, fpr, tpr)])
        sensitivity, specificity, area, *roc = np.mean(by_class, axis=0).tolist()
        return cls(float(np.mean(predicted != labels)), sensitivity, specificity, area, roc)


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


def calibration_error(results: list[RankMetrics]) -> float:
    """Expected calibration error (ECE) of the first result's probability, over bins of equal width."""
    confidence, right = np.array([(result.confidence, result.top1) for result in results]).T
    bins = np.minimum(confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(results))
