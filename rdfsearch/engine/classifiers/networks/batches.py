"""Mini-batches, which the search presets use: whole-batch steps are too few on wide inputs."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from rdfsearch.engine.classifiers.networks.estimator import TrainingData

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
