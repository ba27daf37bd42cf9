"""PERLC: a linear perceptron for each class against the rest."""

from typing import Self

import numpy as np

from rdfsearch.engine.classifiers.networks.batches import batches, search_epochs
from rdfsearch.engine.classifiers.networks.estimator import STATED_INPUTS, Cost, NetworkEstimator, Range, TrainingData
from rdfsearch.engine.classifiers.networks.inputs import Inputs, blocks
from rdfsearch.engine.classifiers.networks.readout import with_fitted_scale
from rdfsearch.engine.classifiers.networks.weights import Output, Weights


class PERLC(NetworkEstimator):
    """The batch rule. Given a `batch_size` it steps after each batch, and is an averaged perceptron."""

    title = "Linear perceptron"

    def __init__(
        self,
        epochs: int = 100,
        rate: float = 0.1,
        batch_size: int | None = None,
        margin: float = 0.0,
        input_range: Range = "standard",
        time_limit: float | None = None,
        random_state: int | None = None,
    ) -> None:
        self.epochs = epochs
        self.rate = rate
        self.batch_size = batch_size
        self.margin = margin
        self.input_range = input_range
        self.time_limit = time_limit
        self.random_state = random_state

    @classmethod
    def search(cls, n_rows: int, n_inputs: int, n_classes: int) -> Self:
        return cls(search_epochs(n_rows), batch_size=64, margin=0.3, input_range="raw")

    def cost(self, n_rows: int, n_inputs: int, n_classes: int) -> Cost:
        weights, batch = (n_inputs + 1) * n_classes, min(self.batch_size or n_rows, n_rows)
        row_cells = n_classes * (4 + min(n_inputs, STATED_INPUTS)) + (4 * weights + 5e5) / batch
        return Cost.of(floats=6 * weights, products=0, cells=self.epochs * n_rows * row_cells + 1e8)

    def _learn(self, training: TrainingData) -> Weights:
        weights = training.normal(0.01, training.inputs.width + 1, training.n_classes)  # the last row is the bias
        total = np.zeros_like(weights)
        for rows, _ in batches(training, self.epochs, self.batch_size or len(training.labels)):
            weights += self.rate * correction(weights, training.inputs[rows], training.labels[rows], self.margin)
            total += weights
        kept = total if self.batch_size else weights  # the fitted scale makes the sum as good as the mean
        return Weights(
            training.scaling, output=with_fitted_scale(Output("logistic", kept[:-1], kept[-1]), None, training)
        )


def correction(weights: np.ndarray, inputs: Inputs, labels: np.ndarray, margin: float = 0.0) -> np.ndarray:
    """For each class, the sum of its own rows that it refuses, less the sum of the others that it accepts.

    An answer that is right by less than the margin counts as wrong.
    """
    change = np.zeros_like(weights)
    for rows in blocks(len(labels), weights.shape[1]):
        block = inputs[rows]
        sums, own = block @ weights[:-1] + weights[-1], (np.arange(len(block)), labels[rows])
        errors = (sums >= -margin).astype(weights.dtype)
        errors[own] = np.where(sums[own] <= margin, -1, 0)
        change[:-1] -= block.transposed_times(errors)
        change[-1] -= errors.sum(axis=0)
    return change
