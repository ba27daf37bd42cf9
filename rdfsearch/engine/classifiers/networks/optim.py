"""Mini-batch gradient descent, which the search presets use: whole-batch steps are too few on wide inputs."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil

import numpy as np

from rdfsearch.engine.classifiers.networks.estimator import TrainingData

MEAN_DECAY, SQUARE_DECAY = 0.9, 0.99
MIN_GRADIENT = 1e-8
TARGET_ROWS, MAX_EPOCHS = 120_000, 8


def search_epochs(n_rows: int) -> int:
    """Fresh rows teach more than repeated ones, so the more there are, the fewer times each is shown."""
    return min(max(round(TARGET_ROWS / n_rows), 1), MAX_EPOCHS)


def batches(training: TrainingData, epochs: int, batch_size: int) -> Iterator[tuple[np.ndarray, float]]:
    """Shuffled batches of rows, each with the share of the work done before it, until time is up."""
    count = ceil(len(training.labels) / batch_size)
    for epoch in range(epochs):
        for number, rows in enumerate(np.array_split(training.random.permutation(len(training.labels)), count)):
            yield rows, (epoch + number / count) / epochs
            if training.out_of_time((epoch + (number + 1) / count) / epochs):
                return


class Adam:
    """Adam with decoupled weight decay (AdamW) and a rate that falls linearly to zero. It updates in place."""

    def __init__(self, parameters: Sequence[np.ndarray], rate: float, decay: float) -> None:
        self.parameters, self.rate, self.decay = parameters, rate, decay
        self.means = [np.zeros_like(parameter) for parameter in parameters]
        self.squares = [np.zeros_like(parameter) for parameter in parameters]

    def descend(
        self, gradient: Callable[[np.ndarray], Sequence[np.ndarray]], batches: Iterator[tuple[np.ndarray, float]]
    ) -> None:
        for step, (rows, done) in enumerate(batches, 1):
            rate = self.rate * (1 - done)
            bias_correction = (1 - SQUARE_DECAY**step) ** 0.5 / (1 - MEAN_DECAY**step)
            for parameter, slope, mean, square in zip(
                self.parameters, gradient(rows), self.means, self.squares, strict=True
            ):
                slope += MIN_GRADIENT**2  # an unused input's mean would otherwise decay into slow denormals
                mean += (1 - MEAN_DECAY) * (slope - mean)
                square += (1 - SQUARE_DECAY) * (slope * slope + MIN_GRADIENT**2 - square)
                parameter *= 1 - rate * self.decay
                parameter -= rate * bias_correction * mean / np.sqrt(square)
