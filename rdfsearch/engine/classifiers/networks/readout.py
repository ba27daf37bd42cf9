"""Linear outputs: fitted by least squares over fixed hidden units, and scaled into posteriors."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg import solve
from scipy.optimize import minimize_scalar

from rdfsearch.engine.classifiers.networks.activations import log_softmax, softplus
from rdfsearch.engine.classifiers.networks.estimator import TrainingData
from rdfsearch.engine.classifiers.networks.inputs import BLOCK_CELLS, blocks
from rdfsearch.engine.classifiers.networks.weights import Hidden, Output

SCALE_CELLS = 500_000  # plenty to fit one number
LOG_SCALES = (-5, 5)  # relative to the outputs' deviation; separable rows would otherwise send the scale to infinity


def paper_hidden_units(n_rows: int) -> int:
    """The paper's fifth of the rows, under PRTools' cap."""
    return min(ceil(n_rows / 5), 100)


@dataclass
class Moments:
    """All that least squares needs of hidden units and of targets of ±1, centred so that the bias drops out."""

    gram: np.ndarray  # units × units
    cross: np.ndarray  # units × classes
    unit_means: np.ndarray
    target_means: np.ndarray

    @classmethod
    def of(cls, hidden: Hidden, training: TrainingData, precision: type[np.floating]) -> Self:
        n_rows, units = len(training.labels), hidden.weights.shape[1]
        members = sparse.eye_array(training.n_classes, dtype=precision, format="csr")[training.labels]
        gram, class_sums = np.zeros((units, units), precision), np.zeros((training.n_classes, units))
        # Summing about a rough mean keeps the digits that a later subtraction would cancel.
        rough = hidden(training.inputs[training.some_rows(100)]).mean(axis=0)
        for rows in blocks(n_rows, units, 4 * BLOCK_CELLS):
            outputs = np.subtract(hidden(training.inputs[rows]), rough, dtype=precision)
            gram += outputs.T @ outputs
            class_sums += members[rows].T @ outputs
            training.out_of_time(rows.stop / n_rows)
        means, counts = class_sums.sum(axis=0) / n_rows, np.bincount(training.labels)
        gram -= np.outer((n_rows * means).astype(precision), means.astype(precision))
        return cls(gram, 2 * (class_sums.T - np.outer(means, counts)), rough + means, 2 * counts / n_rows - 1)

    def among(self, units: np.ndarray) -> "Moments":
        return Moments(self.gram[np.ix_(units, units)], self.cross[units], self.unit_means[units], self.target_means)

    def least_squares(self, ridge: float) -> Output:
        """Ridge regression, by the normal equations."""
        weights = solve(self.gram + ridge * np.eye(len(self.gram)), self.cross, assume_a="pos")
        bias = self.target_means - self.unit_means @ weights
        return Output("logistic", np.ascontiguousarray(weights, np.float32), bias.astype(np.float32))


def with_fitted_scale(output: Output, hidden: Hidden | None, training: TrainingData) -> Output:
    """Temperature scaling: multiplies all outputs by the one number under which the training labels are likeliest."""
    rows = training.some_rows(max(SCALE_CELLS // training.n_classes, 100))
    sums = (hidden(training.inputs[rows]) if hidden else training.inputs[rows]) @ output.weights + output.bias
    deviation = float(sums.std()) or 1.0

    def loss(log_scale: float) -> float:
        posteriors = log_softmax(-softplus(sums * -float(np.exp(log_scale) / deviation)))
        return -float(posteriors[np.arange(len(rows)), training.labels[rows]].mean())

    scale = float(np.exp(minimize_scalar(loss, bounds=LOG_SCALES, options={"xatol": 0.01}).x)) / deviation
    return Output("logistic", output.weights * scale, output.bias * scale)
