"""Training by mini-batches in torch. The weights stay numpy arrays, so that a trained network runs without it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.adamw import adamw

from rdfsearch.engine.classifiers.networks.batches import batches
from rdfsearch.engine.classifiers.networks.estimator import TrainingData
from rdfsearch.engine.classifiers.networks.feedforward import Layers
from rdfsearch.engine.classifiers.networks.inputs import Inputs
from rdfsearch.engine.classifiers.networks.threads import one_thread

ADAMW: dict[str, Any] = {"beta1": 0.9, "beta2": 0.99, "eps": 1e-8, "fused": True, "amsgrad": False, "maximize": False}


@dataclass(frozen=True)
class Schedule:
    """AdamW's settings. The rate falls linearly to zero."""

    epochs: int
    batch_size: int
    rate: float
    decay: float


def fit_layers(layers: Layers, training: TrainingData, schedule: Schedule) -> None:
    """In place, on the cross-entropy of softmax outputs."""
    lower, upper = layers.lower, layers.upper

    def loss(rows: np.ndarray, W: Tensor, b: Tensor, U: Tensor, d: Tensor) -> Tensor:
        # The outputs are centred, or every class would spend its first steps on the half that all units share.
        hidden = torch.sigmoid(_product(training.inputs[rows], W) + b) - 0.5
        return functional.cross_entropy(torch.addmm(d, hidden, U), torch.from_numpy(training.labels[rows]))

    _descend([lower[:-1], lower[-1], upper[:-1], upper[-1]], loss, training, schedule)
    upper[-1] -= upper[:-1].sum(axis=0) / 2


def fit_machine(machine: Sequence[np.ndarray], training: TrainingData, schedule: Schedule) -> None:
    """A Boltzmann machine in place, on a sampled softmax whose negatives are the batch's other classes."""
    shares = np.bincount(training.labels) / len(training.labels)
    # The logQ correction: a class is weighted by the inverse of its probability of being in a batch.
    correction = torch.tensor(-np.log(1 - (1 - shares) ** schedule.batch_size), dtype=torch.float32)

    def loss(rows: np.ndarray, W: Tensor, b: Tensor, U: Tensor, d: Tensor) -> Tensor:
        classes, labels = map(torch.from_numpy, np.unique(training.labels[rows], return_inverse=True))
        drive = (_product(training.inputs[rows], W) + b)[:, :, None] + U[:, classes]
        return functional.cross_entropy(functional.softplus(drive).sum(1) + (d + correction)[classes], labels)

    _descend(machine, loss, training, schedule)


def _descend(
    arrays: Sequence[np.ndarray], loss: Callable[..., Tensor], training: TrainingData, schedule: Schedule
) -> None:
    """By the function `adamw`: the class imports torch's compiler, which takes longer than training a small network."""
    parameters = [torch.from_numpy(array).requires_grad_() for array in arrays]  # these share the arrays' memory
    means, squares = ([torch.zeros_like(each) for each in parameters] for _ in range(2))
    steps = [torch.zeros(()) for _ in parameters]
    with one_thread():
        for rows, done in batches(training, schedule.epochs, schedule.batch_size):
            # The fused step takes a gradient to lie in memory as its parameter does.
            gradients = [each.contiguous() for each in torch.autograd.grad(loss(rows, *parameters), parameters)]
            rate = schedule.rate * (1 - done)
            with torch.no_grad():
                adamw(parameters, gradients, means, squares, [], steps, lr=rate, weight_decay=schedule.decay, **ADAMW)


def _product(inputs: Inputs, weights: Tensor) -> Tensor:
    stored = inputs.stored
    if isinstance(stored, np.ndarray):
        return torch.from_numpy(inputs.dense()) @ weights
    columns, starts = (torch.from_numpy(part).long() for part in (stored.indices, stored.indptr[:-1]))
    sums = functional.embedding_bag(columns, weights, starts, mode="sum", per_sample_weights=torch.tensor(stored.data))
    return sums - torch.from_numpy(inputs.shift) @ weights if inputs.shift.any() else sums
