"""RBNC: Gaussian units on training rows that orthogonal least squares chooses, under a linear output."""

from time import monotonic
from typing import Self

import numpy as np

from rdfsearch.engine.classifiers.networks.estimator import STATED_INPUTS, Cost, NetworkEstimator, Range, TrainingData
from rdfsearch.engine.classifiers.networks.inputs import BLOCK_CELLS
from rdfsearch.engine.classifiers.networks.readout import Moments, paper_hidden_units
from rdfsearch.engine.classifiers.networks.weights import Hidden, Weights

MIN_NOVELTY = 1e-4  # of a unit's energy; what is left below this is float32 rounding


class RBNC(NetworkEstimator):
    """A unit is 2^(−gamma ‖x − c‖²). Past `candidates` rows, the centres are chosen among a random sample."""

    title = "Radial basis network"

    def __init__(
        self,
        hidden_units: int = 100,
        gamma: float = 4.0,
        candidates: int = 6000,
        ridge: float = 1e-4,
        input_range: Range = "standard",
        time_limit: float | None = None,
        random_state: int | None = None,
    ) -> None:
        self.hidden_units = hidden_units
        self.gamma = gamma
        self.candidates = candidates
        self.ridge = ridge
        self.input_range = input_range
        self.time_limit = time_limit
        self.random_state = random_state

    @classmethod
    def paper(cls, n_rows: int) -> Self:
        return cls(paper_hidden_units(n_rows))

    @classmethod
    def search(cls, n_rows: int, n_inputs: int, n_classes: int) -> Self:
        units = min(2 * n_inputs + 50, 1200)
        return cls(units, gamma=0.15, candidates=2 * units, ridge=1.0, input_range="raw")

    def cost(self, n_rows: int, n_inputs: int, n_classes: int) -> Cost:
        pool = min(self.candidates, n_rows)
        units = min(self.hidden_units, pool)
        return Cost.of(
            floats=pool * (2 * pool + 2 * units + 8 * n_classes + 4 * n_inputs)
            + 2 * min(n_rows * pool, 4 * BLOCK_CELLS),
            products=n_rows * pool**2 / 2 + units**2 * (units + 2 * n_classes),
            cells=n_rows * pool * (8 + min(n_inputs, STATED_INPUTS)) + units * pool * (units + n_classes) / 2,
        )

    def _learn(self, training: TrainingData) -> Weights:
        pool = np.unique(training.inputs[training.some_rows(self.candidates)].dense(), axis=0)
        moments = Moments.of(self._units(pool), training, np.float32)
        chosen = choose_centres(moments, self.hidden_units, training.deadline)
        return Weights(training.scaling, self._units(pool[chosen]), moments.among(chosen).least_squares(self.ridge))

    def _units(self, centres: np.ndarray) -> Hidden:
        return Hidden("gaussian", np.ascontiguousarray(centres.T), gamma=self.gamma)


def choose_centres(moments: Moments, count: int, deadline: float) -> np.ndarray:
    """Chen, Cowan and Grant: take the unit that removes the most squared error, make the rest orthogonal to it, repeat.

    It works on inner products alone, as a pivoted Cholesky factorisation does, so a step never visits the rows.
    """
    count = min(count, len(moments.gram))
    energy = moments.gram.diagonal().astype(float)  # of each unit's part outside the span of those chosen
    explained = np.square(moments.cross).sum(axis=1)  # that part's squared products with the targets
    least = MIN_NOVELTY * np.maximum(energy, MIN_NOVELTY)
    on_units, on_targets = np.zeros((count, len(energy))), np.zeros((count, moments.cross.shape[1]))
    chosen: list[int] = []
    while len(chosen) < count and (energy > least).any():
        unit = int(np.where(energy > least, explained / np.maximum(energy, least), -np.inf).argmax())
        step, length = len(chosen), np.sqrt(energy[unit])
        earlier, earlier_targets = on_units[:step], on_targets[:step]
        along = on_units[step] = (moments.gram[unit] - earlier[:, unit] @ earlier) / length
        target = on_targets[step] = (moments.cross[unit] - earlier[:, unit] @ earlier_targets) / length
        overlap = moments.cross @ target - earlier_targets @ target @ earlier
        explained += along * (along * (target @ target) - 2 * overlap)
        energy -= along**2
        chosen.append(unit)
        if monotonic() >= deadline:
            break
    return np.array(chosen or [0])
