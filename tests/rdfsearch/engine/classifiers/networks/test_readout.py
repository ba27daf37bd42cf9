"""RBNC and RNNC, against scipy's least squares."""

import numpy as np
import pytest
from scipy.linalg import lstsq
from scipy.spatial.distance import cdist
from scipy.special import expit
from scipy.stats import zscore

from rdfsearch.engine.classifiers.networks.rbnc import RBNC
from rdfsearch.engine.classifiers.networks.rnnc import RNNC


def fitted_outputs(units, labels):
    """The least-squares outputs for targets of ±1, and their squared error."""
    design, targets = np.column_stack([units, np.ones(len(units))]), 2 * np.eye(4)[labels] - 1
    outputs = design @ lstsq(design, targets)[0]
    return outputs, np.sum((outputs - targets) ** 2)


def posteriors(outputs):
    return expit(outputs) / expit(outputs).sum(axis=1, keepdims=True)


def test_rbnc_adds_whichever_centre_lowers_the_error_most(random, labels):
    X = random.normal(size=(40, 2))
    rows = zscore(X)
    units, chosen = 2 ** (-4 * cdist(rows, rows, "sqeuclidean")), []
    for _ in range(8):
        chosen.append(min(range(40), key=lambda row: fitted_outputs(units[:, [*chosen, row]], labels)[1]))
    fitted = RBNC.paper(40).fit(X, labels)
    assert pytest.approx(rows[chosen], abs=1e-5) == fitted.weights().hidden.weights.T
    assert fitted.predict_proba(X) == pytest.approx(posteriors(fitted_outputs(units[:, chosen], labels)[0]), abs=1e-3)


def test_rbnc_takes_no_more_centres_than_there_are_distinct_rows(labels):
    fitted = RBNC(hidden_units=30).fit(np.eye(4)[labels], labels)
    assert fitted.weights().hidden.weights.shape[1] <= 4
    assert fitted.predict(np.eye(4)).tolist() == [0, 1, 2, 3]


def test_rnnc_is_least_squares_times_the_likeliest_scale(random, labels):
    X = random.normal(size=(40, 3)) + labels[:, None]
    weights = RNNC(hidden_units=6, ridge=1e-9, random_state=0).fit(X, labels).weights()
    units = expit(zscore(X) @ weights.hidden.weights + weights.hidden.bias)
    outputs, _ = fitted_outputs(units, labels)
    scale = max(np.geomspace(0.1, 100, 2000), key=lambda by: np.log(posteriors(by * outputs)[range(40), labels]).sum())
    assert np.exp(weights.log_scores(X)) == pytest.approx(posteriors(scale * outputs), abs=5e-3)


def test_rnnc_leaves_its_hidden_weights_standard_normal(random, labels):
    drawn = RNNC(random_state=0).fit(random.normal(size=(40, 30)), labels).weights().hidden.weights
    assert (drawn.mean(), drawn.std()) == pytest.approx((0, 1), abs=0.06)
