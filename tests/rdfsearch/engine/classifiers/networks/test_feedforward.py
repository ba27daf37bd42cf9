"""BPXNC and LMNC, against the same network written out plainly."""

from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import approx_fprime, least_squares
from scipy.special import expit

from rdfsearch.engine.classifiers.networks.bpxnc import descend_with_momentum
from rdfsearch.engine.classifiers.networks.feedforward import ForwardPass, Layers, best_of
from rdfsearch.engine.classifiers.networks.inputs import Inputs
from rdfsearch.engine.classifiers.networks.lmnc import LMNC, curvature, levenberg_marquardt


@pytest.fixture
def layers(random):
    return Layers(random.normal(size=(4, 2)), random.normal(size=(3, 4)))


def flat(*matrices):
    return np.concatenate([matrix.ravel() for matrix in matrices])


def weights_of(layers):
    return flat(layers.lower, layers.upper)


def sums(weights, inputs):
    lower, upper = weights[:8].reshape(4, 2), weights[8:].reshape(3, 4)
    return expit(inputs.stored @ lower[:3] + lower[3]) @ upper[:2] + upper[2]


def residuals(weights, inputs, labels):
    return (expit(sums(weights, inputs)) - np.where(np.eye(4)[labels], 0.9, 0.1)).ravel()


def jacobian(weights, inputs, labels):
    return approx_fprime(weights, residuals, 1e-7, inputs, labels)


def mean_squared_error_gradient(weights, inputs, labels):
    return approx_fprime(weights, lambda at: np.mean(residuals(at, inputs, labels) ** 2), 1e-7)


def test_descent_gathers_momentum_and_quickens_on_a_gain(layers, inputs, labels):
    trials = islice(descend_with_momentum(layers, inputs, labels, 0.01), 3)
    start, first, second = (weights_of(trial.layers) for trial in trials)
    assert first - start == pytest.approx(-0.05 * 0.01 * mean_squared_error_gradient(start, inputs, labels), abs=1e-10)
    push = -0.05 * 0.0105 * mean_squared_error_gradient(first, inputs, labels)
    assert second - first == pytest.approx(0.95 * (first - start) + push, abs=1e-10)


def test_descent_undoes_a_loss_and_slows_until_a_step_is_tolerable(layers, inputs, labels):
    *_, settled = islice(levenberg_marquardt(layers, inputs, labels), 3)
    start = weights_of(settled.layers)
    trials = descend_with_momentum(settled.layers, inputs, labels, 1e6)
    undone, moved = next((at, trial) for at, trial in enumerate(trials, -1) if trial.layers is not settled.layers)
    assert undone > 0 and moved.squared_error <= 1.04 * settled.squared_error
    step = -0.05 * 1e6 * 0.7**undone * mean_squared_error_gradient(start, inputs, labels)
    assert weights_of(moved.layers) - start == pytest.approx(step, abs=1e-3)


def test_the_blocks_add_up_to_the_whole_jacobians_product(layers, inputs, labels):
    J, trial = jacobian(weights_of(layers), inputs, labels), ForwardPass(layers, inputs, labels)
    assert curvature(trial) == pytest.approx(J.T @ J, abs=1e-5)
    assert trial.gradient() == pytest.approx(J.T @ residuals(weights_of(layers), inputs, labels), abs=1e-5)


def test_a_step_takes_the_least_damping_that_gains(layers, inputs, labels):
    start = weights_of(layers)
    J, r = jacobian(start, inputs, labels), residuals(start, inputs, labels)
    tried = (start - np.linalg.solve(J.T @ J + 10.0**power * np.eye(20), J.T @ r) for power in range(-3, 9))
    expected = next(at for at in tried if np.sum(residuals(at, inputs, labels) ** 2) < r @ r)
    _, stepped = islice(levenberg_marquardt(layers, inputs, labels), 2)
    assert weights_of(stepped.layers) == pytest.approx(expected, abs=1e-3)


def test_levenberg_marquardt_ends_as_low_as_scipy(layers, random):
    # Three distinct rows with mixed labels: the network can give each its mean target, so every good run ends there.
    inputs, labels = Inputs(np.repeat(np.eye(3), 20, axis=0), np.zeros(3)), random.integers(4, size=60)
    *_, last = islice(levenberg_marquardt(layers, inputs, labels), 100)
    theirs = least_squares(residuals, weights_of(layers), args=(inputs, labels))
    assert last.squared_error == pytest.approx(2 * theirs.cost, rel=1e-6)


@pytest.mark.parametrize(
    ("mistakes", "kept", "last"),
    [
        ([9, 5, 0, 0], 2, 2),  # no mistakes
        ([9, 5, 6, 6, 6, 1], 1, 4),  # the least number of epochs
        ([9, 8, 7, 5, 6, 6, 6, 6, 1], 3, 7),  # past twice the best
        (range(20, 0, -1), 10, 10),  # the most epochs
    ],
)
def test_training_stops_by_prtools_rule_and_keeps_the_best(mistakes, kept, last):
    trials = (SimpleNamespace(layers=epoch, mistakes=count) for epoch, count in enumerate(mistakes))
    assert best_of(trials, SimpleNamespace(out_of_time=lambda done: False), min_epochs=4, max_epochs=10) == kept
    assert next(trials).layers == last + 1


def test_lmnc_knows_that_a_thousand_classes_are_too_many():
    shape = 12_000, 850, 1239
    assert LMNC.search(*shape).cost(*shape).bytes > 4 * 2**30
