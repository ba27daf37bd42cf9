"""VPC: Freund and Schapire's voted perceptron, for each class against the rest."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from scipy import sparse

from rdfsearch.engine.classifiers.networks.batches import batches, search_epochs
from rdfsearch.engine.classifiers.networks.estimator import STATED_INPUTS, Cost, NetworkEstimator, TrainingData
from rdfsearch.engine.classifiers.networks.vpc_weights import VotedWeights, with_ones
from rdfsearch.engine.classifiers.networks.weights import Weights

ROWS_PER_REPORT = 1000


class VPC(NetworkEstimator):
    title = "Voted perceptron"
    input_range = "raw"

    def __init__(self, sweeps: int = 10, time_limit: float | None = None, random_state: int | None = None) -> None:
        self.sweeps = sweeps
        self.time_limit = time_limit
        self.random_state = random_state

    @classmethod
    def search(cls, n_rows: int, n_inputs: int, n_classes: int) -> Self:
        return cls(sweeps=search_epochs(n_rows))

    def cost(self, n_rows: int, n_inputs: int, n_classes: int) -> Cost:
        steps, stated = self.sweeps * n_rows, min(n_inputs, STATED_INPUTS) + 1
        return Cost.of(
            floats=2 * (n_inputs + 1) * n_classes + 8 * n_rows * stated + 110 * steps,
            products=0,
            cells=steps * (stated * n_classes + 22_000),
        )

    def _learn(self, training: TrainingData) -> Weights:
        order = (row for rows, _ in batches(training, self.sweeps, ROWS_PER_REPORT) for row in rows.tolist())
        voted = train_perceptrons(with_ones(training.inputs.stored), training.labels, training.n_classes, order)
        return Weights(training.scaling, voted=voted)


def train_perceptrons(rows: sparse.csr_array, labels: np.ndarray, n_classes: int, order: Iterator[int]) -> VotedWeights:
    """Shows the rows to every class's perceptron at once. A sum of zero is a mistake, so all err on the first row."""
    weights, offsets = np.zeros((rows.shape[1], n_classes)), rows.indptr.tolist()
    shown, mistaken = [], []
    for row in order:
        span, label = slice(offsets[row], offsets[row + 1]), labels[row]
        columns, values = rows.indices[span], rows.data[span]
        against = values @ weights.take(columns, axis=0)
        against[label] *= -1
        wrong = (against >= 0).nonzero()[0]
        if len(wrong):
            weights[columns[:, None], wrong] += values[:, None] * np.where(wrong == label, 1.0, -1.0)
        shown.append(row)
        mistaken.append(wrong)
    return _tally(rows, labels, np.array(shown), mistaken)


def _tally(rows: sparse.csr_array, labels: np.ndarray, shown: np.ndarray, mistaken: list[np.ndarray]) -> VotedWeights:
    classes, times = np.concatenate(mistaken), np.repeat(np.arange(len(shown)), [len(wrong) for wrong in mistaken])
    by_class = np.argsort(classes, kind="stable")
    classes, times = classes[by_class], times[by_class]
    starts = np.append(0, np.cumsum(np.bincount(classes)))
    ends = np.roll(times, -1)
    ends[starts[1:] - 1] = len(shown)
    row = shown[times].astype(np.int32)
    sign = np.where(labels[row] == classes, 1, -1).astype(np.int8)
    return VotedWeights(rows.data, rows.indices, rows.indptr, row, sign, (ends - times).astype(float), starts)
