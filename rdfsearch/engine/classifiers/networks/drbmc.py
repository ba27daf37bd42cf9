"""DRBMC: Larochelle and Bengio's discriminative restricted Boltzmann machine."""

from itertools import count
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from rdfsearch.engine.classifiers.networks.activations import log_softmax, logistic, softmax
from rdfsearch.engine.classifiers.networks.batches import search_epochs
from rdfsearch.engine.classifiers.networks.estimator import Cost, NetworkEstimator, Range, TrainingData
from rdfsearch.engine.classifiers.networks.inputs import Inputs, blocks
from rdfsearch.engine.classifiers.networks.weights import Hidden, Output, Weights

CACHED_CELLS = 100_000


class Machine(NamedTuple):
    """The posterior is the softmax over y of d_y + Σ_j softplus(b_j + U_jy + W_j·x)."""

    W: np.ndarray  # inputs × hidden units
    b: np.ndarray
    U: np.ndarray  # hidden units × classes
    d: np.ndarray


class DRBMC(NetworkEstimator):
    """L-BFGS on the exact gradient or, given a `batch_size`, Adam on a sampled softmax with in-batch negatives."""

    title = "Boltzmann machine"

    def __init__(
        self,
        hidden_units: int = 5,
        epochs: int = 200,
        batch_size: int | None = None,
        rate: float = 0.03,
        decay: float = 0.0,
        input_range: Range = "symmetric",
        time_limit: float | None = None,
        random_state: int | None = None,
    ) -> None:
        self.hidden_units = hidden_units
        self.epochs = epochs
        self.batch_size = batch_size
        self.rate = rate
        self.decay = decay
        self.input_range = input_range
        self.time_limit = time_limit
        self.random_state = random_state

    @classmethod
    def search(cls, n_rows: int, n_inputs: int, n_classes: int) -> Self:
        return cls(
            hidden_units=96, epochs=search_epochs(n_rows), batch_size=64, rate=0.05, decay=0.01, input_range="raw"
        )

    def cost(self, n_rows: int, n_inputs: int, n_classes: int) -> Cost:
        weights, batch = (n_inputs + n_classes) * (self.hidden_units + 1), min(self.batch_size or n_rows, n_rows)
        row_cells = (17 * self.hidden_units + 10) * min(n_classes, batch) + (8 * weights + 1e6) / batch
        floats = (8 if self.batch_size else 80) * weights + 3 * batch * self.hidden_units
        return Cost.of(floats, products=0, cells=self.epochs * n_rows * row_cells)

    def _learn(self, training: TrainingData) -> Weights:
        units, classes = self.hidden_units, training.n_classes
        W, U = training.normal(0.1, training.inputs.width, units), training.normal(0.1, units, classes)
        machine = Machine(W, np.zeros(units, np.float32), U, np.zeros(classes, np.float32))
        if self.batch_size:
            from rdfsearch.engine.classifiers.networks import descent  # the web process lists the networks

            schedule = descent.Schedule(self.epochs, self.batch_size, self.rate, self.decay)
            descent.fit_machine(machine, training, schedule)
        else:
            machine = self._minimise(machine, training)
        hidden, output = Hidden("linear", machine.W, machine.b), Output("boltzmann", machine.U, machine.d)
        return Weights(training.scaling, hidden, output)

    def _minimise(self, start: Machine, training: TrainingData) -> Machine:
        epochs = count(1)

        def shaped(flat: np.ndarray) -> Machine:
            parts = np.split(flat.astype(np.float32), np.cumsum([part.size for part in start[:-1]]))
            return Machine(*(part.reshape(like.shape) for part, like in zip(parts, start, strict=True)))

        def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
            loss, gradient = loss_and_gradient(shaped(flat), training.inputs, training.labels)
            return loss, _flat(gradient)

        def stop_in_time(intermediate_result: OptimizeResult) -> None:
            if training.out_of_time(next(epochs) / self.epochs):
                raise StopIteration

        found = minimize(
            objective,
            _flat(start),
            jac=True,
            method="L-BFGS-B",
            callback=stop_in_time,
            options={"maxiter": self.epochs},
        )
        return shaped(found.x)


def loss_and_gradient(machine: Machine, inputs: Inputs, labels: np.ndarray) -> tuple[float, Machine]:
    """The summed negative log posterior of the labels."""
    sums = inputs @ machine.W + machine.b
    loss, below, U, d = 0.0, np.empty_like(sums), np.zeros_like(machine.U), np.zeros_like(machine.d)
    for rows in blocks(len(labels), machine.U.size, CACHED_CELLS):
        drive = sums[rows].T[:, :, None] + machine.U[:, None, :]  # units × rows × classes
        on = logistic(drive)
        # softplus(a) = max(a, 0) − log logistic(|a|), which spares an exponential
        scores = (np.maximum(drive, 0, out=drive) - np.log(np.maximum(on, 1 - on))).sum(axis=0) + machine.d
        own = np.arange(len(scores)), labels[rows]
        loss -= float(log_softmax(scores)[own].sum(dtype=float))
        errors = softmax(scores)
        errors[own] -= 1
        below[rows] = np.einsum("jny,ny->nj", on, errors)
        U += np.einsum("jny,ny->jy", on, errors)
        d += errors.sum(axis=0)
    return loss, Machine(inputs.transposed_times(below), below.sum(axis=0), U, d)


def _flat(machine: Machine) -> np.ndarray:
    return np.concatenate([part.ravel() for part in machine], dtype=float)
