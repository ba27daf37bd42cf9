"""BPXNC: a feed-forward network trained by back-propagation."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from rdfsearch.engine.classifiers.networks.batches import search_epochs
from rdfsearch.engine.classifiers.networks.estimator import STATED_INPUTS, Cost, NetworkEstimator, Range, TrainingData
from rdfsearch.engine.classifiers.networks.feedforward import ForwardPass, Layers, best_of
from rdfsearch.engine.classifiers.networks.inputs import Inputs
from rdfsearch.engine.classifiers.networks.weights import Weights

MIN_EPOCHS = 500
SEARCH_STEPS = 300  # or more, where batches of the greatest size do not use up the rows
MOMENTUM = 0.95
RATE_INCREASE, RATE_DECREASE, MAX_ERROR_RATIO = 1.05, 0.7, 1.04


class BPXNC(NetworkEstimator):
    """Whole-batch descent on squared error or, given a `batch_size`, Adam on the cross-entropy of softmax outputs."""

    title = "Back-propagation network"

    def __init__(
        self,
        hidden_units: int = 5,
        epochs: int = 2000,
        rate: float = 0.01,
        batch_size: int | None = None,
        decay: float = 0.0,
        input_range: Range = "unit",
        time_limit: float | None = None,
        random_state: int | None = None,
    ) -> None:
        self.hidden_units = hidden_units
        self.epochs = epochs
        self.rate = rate
        self.batch_size = batch_size
        self.decay = decay
        self.input_range = input_range
        self.time_limit = time_limit
        self.random_state = random_state

    @classmethod
    def search(cls, n_rows: int, n_inputs: int, n_classes: int) -> Self:
        epochs = search_epochs(n_rows)
        batch_size = min(max(epochs * n_rows // SEARCH_STEPS, 32), 1024)
        return cls(hidden_units=256, epochs=epochs, rate=0.03, batch_size=batch_size, input_range="raw")

    def cost(self, n_rows: int, n_inputs: int, n_classes: int) -> Cost:
        units, batch = self.hidden_units, min(self.batch_size or n_rows, n_rows)
        weights = (n_inputs + n_classes) * units
        row_cells = 6 * n_classes + (4 + min(n_inputs, STATED_INPUTS)) * units
        return Cost.of(
            floats=8 * weights + 9 * batch * (n_classes + units),
            products=self.epochs * n_rows * 2.5 * units * n_classes,
            cells=self.epochs * n_rows * (row_cells + (8 * weights + 5e5) / batch),
        )

    def _learn(self, training: TrainingData) -> Weights:
        if self.batch_size is None:
            start = Layers.initial(training, self.hidden_units)
            trials = descend_with_momentum(start, training.inputs, training.labels, self.rate)
            return best_of(trials, training, MIN_EPOCHS, self.epochs).weights(training.scaling)
        from rdfsearch.engine.classifiers.networks import descent  # the web process lists the networks

        layers = Layers.small(training, self.hidden_units)
        descent.fit_layers(layers, training, descent.Schedule(self.epochs, self.batch_size, self.rate, self.decay))
        return layers.weights(training.scaling, softmax=True)


def descend_with_momentum(layers: Layers, inputs: Inputs, labels: np.ndarray, rate: float) -> Iterator[ForwardPass]:
    """The start, then each epoch, at an adaptive rate (bold driver). A step that raises the error too far is undone."""
    current = ForwardPass(layers, inputs, labels)
    step = np.zeros(layers.lower.size + layers.upper.size, layers.lower.dtype)
    while True:
        yield current
        step = MOMENTUM * step - (1 - MOMENTUM) * rate * 2 / current.residuals.size * current.gradient()
        trial = ForwardPass(current.layers.moved(step), inputs, labels)
        if trial.squared_error > MAX_ERROR_RATIO * current.squared_error:
            rate, step = rate * RATE_DECREASE, np.zeros_like(step)
        else:
            rate *= RATE_INCREASE if trial.squared_error < current.squared_error else 1
            current = trial
