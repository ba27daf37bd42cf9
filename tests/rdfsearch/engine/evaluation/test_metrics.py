import numpy as np
import pytest

from rdfsearch.engine.evaluation.metrics import ClassificationMetrics, RankMetrics, calibration_error


def test_recognition_averages_each_class_against_the_rest():
    first = np.array([0.9, 0.8, 0.3, 0.4])
    found = ClassificationMetrics.of(np.column_stack([first, 1 - first]), np.array([0, 0, 0, 1]))
    assert (found.error, found.sensitivity, found.specificity, found.auc) == pytest.approx((1 / 4, 5 / 6, 5 / 6, 2 / 3))
    assert (found.roc[0], found.roc[50], found.roc[-1]) == pytest.approx((1 / 3, 5 / 6, 1))


def test_a_tie_is_shared_rather_than_won():
    result = RankMetrics.of(np.log([0.4, 0.4, 0.2]), entity=0)
    assert vars(result) == pytest.approx({"top1": 0.5, "top5": 1, "mrr": 0.75, "confidence": 0.4})
    assert RankMetrics.of(np.zeros(10), entity=0).top5 == 0.5


def test_too_much_confidence_does_not_cancel_too_little():
    sure_and_half_right = [RankMetrics(right, 1, 1, 1.0) for right in (0, 1)]
    unsure_and_right = [RankMetrics(1, 1, 1, 0.5)] * 2
    assert calibration_error(sure_and_half_right + unsure_and_right) == 0.5
    assert calibration_error([RankMetrics(right, 1, 1, 0.75) for right in (1, 1, 1, 0)]) == 0
