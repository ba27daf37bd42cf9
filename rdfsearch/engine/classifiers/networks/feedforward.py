"""The network that BPXNC and LMNC both train: one logistic hidden layer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from rdfsearch.engine.classifiers.networks.activations import logistic
from rdfsearch.engine.classifiers.networks.estimator import TrainingData
from rdfsearch.engine.classifiers.networks.inputs import Inputs, Scaling
from rdfsearch.engine.classifiers.networks.weights import Hidden, Output, Weights

YES, NO = 0.9, 0.1


@dataclass
class Layers:
    """In each matrix the last row is the bias."""

    lower: np.ndarray  # (inputs + 1) × hidden units
    upper: np.ndarray  # (hidden units + 1) × classes

    @classmethod
    def initial(cls, training: TrainingData, hidden_units: int) -> Self:
        """After Nguyen and Widrow: each unit starts with its steep part across the data, here through a random row."""
        width = training.inputs.width
        lower = training.normal(1, width, hidden_units)
        lower *= 2.8 * hidden_units ** (1 / width) / np.linalg.norm(lower, axis=0)
        through = training.inputs[training.random.integers(len(training.labels), size=hidden_units)]
        upper = training.normal(hidden_units**-0.5, hidden_units + 1, training.n_classes)
        # Outputs start near their mean target. From far off, a long first step can saturate one for good.
        target = NO + (YES - NO) / training.n_classes
        upper[-1] = np.log(target / (1 - target)) - upper[:-1].sum(axis=0) / 2
        return cls(np.vstack([lower, -np.diag(through @ lower)]), upper)

    @classmethod
    def small(cls, training: TrainingData, hidden_units: int) -> Self:
        """Random weights near zero, for wide inputs. They know nothing: every class starts about equally likely."""
        lower = training.normal(0.1, training.inputs.width + 1, hidden_units)
        return cls(lower, training.normal(0.01, hidden_units + 1, training.n_classes))

    def moved(self, step: np.ndarray) -> "Layers":
        lower, upper = np.split(step, [self.lower.size])
        return Layers(self.lower + lower.reshape(self.lower.shape), self.upper + upper.reshape(self.upper.shape))

    def forward(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """The hidden units' outputs, and the sums that reach the output units."""
        hidden = logistic(inputs @ self.lower[:-1] + self.lower[-1])
        return hidden, hidden @ self.upper[:-1] + self.upper[-1]

    def backward(self, inputs: Inputs, hidden: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A loss's gradient for each matrix, given its gradient for the output units' sums."""
        below = errors @ self.upper[:-1].T * hidden * (1 - hidden)
        return (
            np.vstack([inputs.transposed_times(below), below.sum(axis=0)]),
            np.vstack([hidden.T @ errors, errors.sum(axis=0)]),
        )

    def weights(self, scaling: Scaling, softmax: bool = False) -> Weights:
        output = Output("softmax" if softmax else "logistic", self.upper[:-1], self.upper[-1])
        return Weights(scaling, Hidden("logistic", self.lower[:-1], self.lower[-1]), output)


class ForwardPass:
    """Layers with logistic outputs, tried on every row against targets of 0.9 and 0.1."""

    def __init__(self, layers: Layers, inputs: Inputs, labels: np.ndarray) -> None:
        self.layers, self.inputs = layers, inputs
        self.hidden, sums = layers.forward(inputs)
        self.outputs = logistic(sums)
        self.residuals = self.outputs - NO
        self.residuals[np.arange(len(labels)), labels] -= YES - NO
        self.squared_error = float(np.einsum("ij,ij->i", self.residuals, self.residuals).sum(dtype=float))
        self.mistakes = np.count_nonzero(sums.argmax(axis=1) != labels)

    @property
    def slopes(self) -> np.ndarray:
        return self.outputs * (1 - self.outputs)

    def gradient(self) -> np.ndarray:
        """Of half the squared error, in the order that `Layers.moved` takes."""
        parts = self.layers.backward(self.inputs, self.hidden, self.residuals * self.slopes)
        return np.concatenate([part.ravel() for part in parts])


def best_of(trials: Iterator[ForwardPass], training: TrainingData, min_epochs: int, max_epochs: int) -> Layers:
    """PRTools' rule: stop at no mistakes, or after `min_epochs` once past twice the epoch that had the fewest."""
    best, best_epoch = next(trials), 0
    for epoch, trial in enumerate(islice(trials, max_epochs), 1):
        if trial.mistakes < best.mistakes:
            best, best_epoch = trial, epoch
        stalled = epoch >= min_epochs and epoch > 2 * best_epoch
        if training.out_of_time(epoch / max_epochs) or stalled or not best.mistakes:
            break
    return best.layers
