"""BPXNC: a feed-forward network trained by back-propagation."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from rdfsearch.engine.classifiers.networks.activations import softmax
from rdfsearch.engine.classifiers.networks.estimator import STATED_INPUTS, Cost, NetworkEstimator, Range, TrainingData
from rdfsearch.engine.classifiers.networks.feedforward import ForwardPass, Layers, best_of
from rdfsearch.engine.classifiers.networks.inputs import Inputs
from rdfsearch.engine.classifiers.networks.nb_init import naive_bayes_layers
from rdfsearch.engine.classifiers.networks.optim import Adam, batches
from rdfsearch.engine.classifiers.networks.weights import Weights

MIN_EPOCHS = 500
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
        naive_bayes_init: bool = False,
        input_range: Range = "unit",
        time_limit: float | None = None,
        random_state: int | None = None,
    ) -> None:
        self.hidden_units = hidden_units
        self.epochs = epochs
        self.rate = rate
        self.batch_size = batch_size
        self.decay = decay
        self.naive_bayes_init = naive_bayes_init
        self.input_range = input_range
        self.time_limit = time_limit
        self.random_state = random_state

    @classmethod
    def search(cls, n_rows: int, n_inputs: int, n_classes: int) -> Self:
        return cls(hidden_units=160, epochs=1, rate=0.0005, batch_size=512, naive_bayes_init=True, input_range="raw")

    def cost(self, n_rows: int, n_inputs: int, n_classes: int) -> Cost:
        units, batch = self.hidden_units, min(self.batch_size or n_rows, n_rows)
        weights = (n_inputs + n_classes) * units
        counts = n_inputs * n_classes * self.naive_bayes_init
        row_cells = 14 * n_classes + (14 + min(n_inputs, STATED_INPUTS)) * units
        return Cost.of(
            floats=8 * weights + 9 * batch * (n_classes + units) + 8 * counts,
            products=self.epochs * n_rows * 3 * units * n_classes + 12 * units * counts,
            cells=self.epochs * n_rows * (row_cells + (8 * weights + 5e5) / batch),
        )

    def _learn(self, training: TrainingData) -> Weights:
        layers = (naive_bayes_layers if self.naive_bayes_init else Layers.initial)(training, self.hidden_units)
        if self.batch_size is None:
            trials = descend_with_momentum(layers, training.inputs, training.labels, self.rate)
            return best_of(trials, training, MIN_EPOCHS, self.epochs).weights(training.scaling)
        Adam([layers.lower, layers.upper], self.rate, self.decay).descend(
            lambda rows: cross_entropy_gradient(layers, training.inputs[rows], training.labels[rows]),
            batches(training, self.epochs, self.batch_size),
        )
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


def cross_entropy_gradient(layers: Layers, inputs: Inputs, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hidden, sums = layers.forward(inputs)
    errors = softmax(sums)
    errors[np.arange(len(labels)), labels] -= 1
    return layers.backward(inputs, hidden, errors)
