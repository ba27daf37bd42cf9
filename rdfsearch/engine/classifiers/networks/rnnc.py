"""RNNC: random logistic units that never learn, under a least-squares output."""

from typing import Self

import numpy as np

from rdfsearch.engine.classifiers.networks.estimator import STATED_INPUTS, Cost, NetworkEstimator, Range, TrainingData
from rdfsearch.engine.classifiers.networks.inputs import BLOCK_CELLS
from rdfsearch.engine.classifiers.networks.readout import Moments, paper_hidden_units, with_fitted_scale
from rdfsearch.engine.classifiers.networks.weights import Hidden, Weights


class RNNC(NetworkEstimator):
    """The default `ridge` only keeps the equations solvable."""

    title = "Random network"

    def __init__(
        self,
        hidden_units: int = 100,
        deviation: float = 1.0,
        ridge: float = 1e-4,
        input_range: Range = "standard",
        random_state: int | None = None,
    ) -> None:
        self.hidden_units = hidden_units
        self.deviation = deviation
        self.ridge = ridge
        self.input_range = input_range
        self.random_state = random_state

    @classmethod
    def paper(cls, n_rows: int) -> Self:
        return cls(paper_hidden_units(n_rows))

    @classmethod
    def search(cls, n_rows: int, n_inputs: int, n_classes: int) -> Self:
        return cls(hidden_units=min(4 * n_inputs + 100, 1500), deviation=0.75, ridge=10.0, input_range="raw")

    def cost(self, n_rows: int, n_inputs: int, n_classes: int) -> Cost:
        units = self.hidden_units
        return Cost.of(
            floats=units * (8 * units + 8 * n_classes + 3 * n_inputs) + 5 * min(n_rows * units, 4 * BLOCK_CELLS),
            products=units**2 * (n_rows + units + 2 * n_classes),
            cells=n_rows * units * (12 + min(n_inputs, STATED_INPUTS)) + 1e8,
        )

    def _learn(self, training: TrainingData) -> Weights:
        drawn = training.normal(self.deviation, training.inputs.width + 1, self.hidden_units)
        hidden = Hidden("logistic", drawn[:-1], drawn[-1])
        # Many units over few inputs are nearly dependent, which float32 sums cannot resolve.
        output = Moments.of(hidden, training, np.float64).least_squares(self.ridge)
        return Weights(training.scaling, hidden, with_fitted_scale(output, hidden, training))
