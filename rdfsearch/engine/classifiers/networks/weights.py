"""A trained network as arrays that a build can hold, and its forward pass."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from rdfsearch.engine.classifiers.networks.activations import gaussian, log_softmax, logistic, softplus
from rdfsearch.engine.classifiers.networks.inputs import Inputs, Matrix, Scaling, blocks
from rdfsearch.engine.classifiers.networks.vpc_weights import VotedWeights


@dataclass
class Hidden:
    unit: Literal["linear", "logistic", "gaussian"]
    weights: np.ndarray  # inputs × units; for Gaussian units, their centres
    bias: np.ndarray | None = None  # Gaussian units have a gamma instead
    gamma: float = 0.0

    def __call__(self, inputs: Inputs) -> np.ndarray:
        if self.unit == "gaussian":
            return gaussian(inputs, self.weights, self.gamma)
        sums = inputs @ self.weights + self.bias
        return logistic(sums) if self.unit == "logistic" else sums


@dataclass
class Output:
    unit: Literal["logistic", "softmax", "boltzmann"]
    weights: np.ndarray  # hidden units (or inputs) × classes
    bias: np.ndarray

    def __call__(self, below: np.ndarray | Inputs) -> np.ndarray:
        """The logarithm of each class's output, before the outputs are divided by their sum."""
        if self.unit == "boltzmann":
            return softplus(np.asarray(below)[:, :, None] + self.weights).sum(axis=1) + self.bias
        sums = below @ self.weights + self.bias
        return -softplus(-sums) if self.unit == "logistic" else sums

    @property
    def cells_per_row(self) -> int:
        return self.weights.size if self.unit == "boltzmann" else sum(self.weights.shape)


@dataclass
class Weights:
    scaling: Scaling
    hidden: Hidden | None = None
    output: Output | None = None
    voted: VotedWeights | None = None  # a voted perceptron has these and no layers

    def log_scores(self, X: Matrix) -> np.ndarray:
        """Rows × classes: finite log posteriors, in the order of the estimator's `classes_`."""
        inputs = self.scaling(X)
        if self.voted:
            # Add-one smoothing keeps the logarithm finite where no perceptron says yes.
            return log_softmax(np.log1p(self.voted.votes(inputs.stored))).astype(np.float32)
        assert self.output
        scores = np.empty((len(inputs), len(self.output.bias)), np.float32)
        for rows in blocks(len(inputs), self.output.cells_per_row):
            scores[rows] = log_softmax(self.output(self.hidden(inputs[rows]) if self.hidden else inputs[rows]))
        return scores
