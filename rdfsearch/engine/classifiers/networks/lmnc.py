"""LMNC: a feed-forward network trained by Levenberg-Marquardt."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from rdfsearch.engine.classifiers.networks.estimator import STATED_INPUTS, Cost, NetworkEstimator, Range, TrainingData
from rdfsearch.engine.classifiers.networks.feedforward import ForwardPass, Layers, best_of
from rdfsearch.engine.classifiers.networks.inputs import Inputs
from rdfsearch.engine.classifiers.networks.weights import Weights

MIN_EPOCHS = 50
FIRST_DAMPING, MIN_DAMPING, MAX_DAMPING = 1e-3, 1e-10, 1e10


class LMNC(NetworkEstimator):
    title = "Levenberg-Marquardt network"

    def __init__(
        self,
        hidden_units: int = 5,
        epochs: int = 200,
        input_range: Range = "unit",
        time_limit: float | None = None,
        random_state: int | None = None,
    ) -> None:
        self.hidden_units = hidden_units
        self.epochs = epochs
        self.input_range = input_range
        self.time_limit = time_limit
        self.random_state = random_state

    @classmethod
    def search(cls, n_rows: int, n_inputs: int, n_classes: int) -> Self:
        return cls(hidden_units=20, epochs=8, input_range="raw")

    def cost(self, n_rows: int, n_inputs: int, n_classes: int) -> Cost:
        units, width = self.hidden_units, n_inputs + 1
        upper = (units + 1) * n_classes
        weights = width * units + upper
        stated = min(width, STATED_INPUTS) if self.input_range == "raw" else width
        return Cost.of(
            floats=3 * weights**2 + n_rows * (3 * width + 2 * upper + 4 * units**2 + 9 * n_classes),
            products=self.epochs * (n_rows * stated * units * (width * units + upper) + weights**3 / 2),
            cells=self.epochs * (n_rows * (stated + 4) * (width + upper + 2 * units**2) + 8 * weights**2),
        )

    def _learn(self, training: TrainingData) -> Weights:
        trials = levenberg_marquardt(Layers.initial(training, self.hidden_units), training.inputs, training.labels)
        return best_of(trials, training, MIN_EPOCHS, self.epochs).weights(training.scaling)


def levenberg_marquardt(layers: Layers, inputs: Inputs, labels: np.ndarray) -> Iterator[ForwardPass]:
    """The start, then each step −(JᵀJ + μI)⁻¹Jᵀr that lowers the squared error, until there is none."""
    current, damping = ForwardPass(layers, inputs, labels), FIRST_DAMPING
    while damping <= MAX_DAMPING:
        yield current
        matrix, gradient = curvature(current), current.gradient()
        while damping <= MAX_DAMPING:
            trial = ForwardPass(current.layers.moved(_damped_step(matrix, gradient, damping)), inputs, labels)
            if trial.squared_error < current.squared_error:
                current, damping = trial, max(damping / 10, MIN_DAMPING)
                break
            damping *= 10


def curvature(trial: ForwardPass) -> np.ndarray:
    """The Gauss-Newton matrix JᵀJ without J, which has a row for each example and class.

    An output depends on no other class's weights, so the upper layer's part is one small block a class. In the lower
    layer's parts the classes are summed out first, and an input counts only in the rows where it is not zero.
    """
    inputs, hidden = _with_ones(trial.inputs.dense()), _with_ones(trial.hidden)
    outgoing, gains, hidden_slopes = trial.layers.upper[:-1], trial.slopes**2, trial.hidden * (1 - trial.hidden)
    (units, n_classes), split = outgoing.shape, trial.layers.lower.size
    matrix = np.zeros((split + trial.layers.upper.size,) * 2, hidden.dtype)

    between_units = gains @ _pairs(outgoing.T, outgoing.T) * _pairs(hidden_slopes, hidden_slopes)
    to_upper = _pairs(hidden, gains)
    for number, column in enumerate(inputs.T):
        rows = np.flatnonzero(column) if 2 * np.count_nonzero(column) < len(column) else slice(None)
        values, band = column[rows, None], matrix[number * units : (number + 1) * units]
        within = (values * inputs[rows]).T @ between_units[rows]
        band[:, :split] = within.reshape(-1, units, units).transpose(1, 0, 2).reshape(units, split)
        band[:, split:] = (values * hidden_slopes[rows]).T @ to_upper[rows] * np.tile(outgoing, units + 1)
    matrix[split:, :split] = matrix[:split, split:].T

    own = split + np.arange(n_classes)[:, None] + n_classes * np.arange(units + 1)
    matrix[own[:, :, None], own[:, None, :]] = (to_upper.T @ hidden).reshape(units + 1, n_classes, -1).swapaxes(0, 1)
    return matrix


def _damped_step(matrix: np.ndarray, gradient: np.ndarray, damping: float) -> np.ndarray:
    damped = matrix.copy()
    damped[np.diag_indices_from(damped)] += damping
    try:
        return -cho_solve(cho_factor(damped.T, overwrite_a=True, check_finite=False), gradient, check_finite=False)
    except LinAlgError:  # rounding outweighed the damping; no step is no gain, so the damping will rise
        return np.zeros_like(gradient)


def _with_ones(rows: np.ndarray) -> np.ndarray:
    return np.pad(rows, ((0, 0), (0, 1)), constant_values=1)


def _pairs(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Each row's outer product, flattened."""
    return np.einsum("ni,nj->nij", left, right).reshape(len(left), -1)
