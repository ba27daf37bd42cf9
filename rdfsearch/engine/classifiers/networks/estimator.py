"""What the seven estimators share: scikit-learn's conventions, scaling, presets and the estimate of cost."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import ClassVar, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.sparsefuncs import min_max_axis
from sklearn.utils.validation import check_is_fitted, validate_data

from rdfsearch.engine.classifiers.networks.inputs import BLOCK_CELLS, Inputs, Matrix, Scaling
from rdfsearch.engine.classifiers.networks.weights import Weights

Range = Literal["raw", "standard", "unit", "symmetric"]  # as given; mean 0 and deviation 1; [0, 1]; [−1, 1]
OnProgress = Callable[[float], object]

# One core's pace, in float32: multiply-adds in a dense matrix product, and cells in one pass over an array.
PRODUCTS_PER_SECOND = 3e10
CELLS_PER_SECOND = 1.5e9
STATED_INPUTS = 12  # of a wide row, about this many are not zero


@dataclass(frozen=True)
class Cost:
    """Peak memory beyond the inputs themselves, and CPU time on one core if training does not stop early.

    Wide rows are taken to be sparse, as descriptions are.
    """

    bytes: int
    seconds: float

    @classmethod
    def of(cls, floats: float, products: float, cells: float) -> "Cost":
        """From the float32 cells held at once, the multiply-adds, and the cells passed over one by one."""
        return cls(int(4 * (floats + 4 * BLOCK_CELLS)), products / PRODUCTS_PER_SECOND + cells / CELLS_PER_SECOND)


@dataclass
class TrainingData:
    """One fit's data, randomness and clock."""

    scaling: Scaling
    inputs: Inputs
    labels: np.ndarray  # from 0 to n_classes − 1
    n_classes: int
    random: np.random.Generator
    deadline: float = np.inf
    progress: OnProgress | None = None

    def out_of_time(self, done: float) -> bool:
        """Reports the share of the work that is done, and says whether to stop there."""
        if self.progress:
            self.progress(min(done, 1.0))
        return monotonic() >= self.deadline

    def normal(self, deviation: float, *shape: int) -> np.ndarray:
        return self.random.normal(0, deviation, shape).astype(np.float32)

    def some_rows(self, count: int) -> np.ndarray:
        return self.random.permutation(len(self.labels))[:count]


class NetworkEstimator(ClassifierMixin, BaseEstimator, ABC):
    """A constructor's defaults are the paper's. `time_limit` is in seconds, and keeps what was learned by then."""

    title: ClassVar[str]
    input_range: Range
    time_limit: float | None = None
    random_state: int | None = None

    @classmethod
    def paper(cls, n_rows: int) -> Self:
        return cls()

    @classmethod
    @abstractmethod
    def search(cls, n_rows: int, n_inputs: int, n_classes: int) -> Self:
        """Settings for descriptions: wide, sparse rows of numbers between −1 and 1."""

    @abstractmethod
    def cost(self, n_rows: int, n_inputs: int, n_classes: int) -> Cost: ...

    @abstractmethod
    def _learn(self, training: TrainingData) -> Weights: ...

    def fit(self, X: Matrix, y: np.ndarray, progress: OnProgress | None = None) -> Self:
        """`progress` is called with the share that is done, and may raise to cancel."""
        deadline = np.inf if self.time_limit is None else monotonic() + self.time_limit
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=[np.float64, np.float32])
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        scaling = fit_scaling(X, self.input_range)
        self.weights_ = self._learn(
            TrainingData(scaling, scaling(X), labels, len(self.classes_), random, deadline, progress)
        )
        return self

    def weights(self) -> Weights:
        check_is_fitted(self)
        return self.weights_

    def predict_proba(self, X: Matrix) -> np.ndarray:
        weights = self.weights()
        X = validate_data(self, X, accept_sparse="csr", dtype=[np.float64, np.float32], reset=False)
        return np.exp(weights.log_scores(X))

    def predict(self, X: Matrix) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def fit_scaling(X: Matrix, input_range: Range) -> Scaling:
    if input_range == "raw":
        return Scaling(np.zeros(X.shape[1]), np.ones(X.shape[1]))
    if input_range == "standard":
        scaler = StandardScaler(with_mean=False).fit(X)
        return Scaling(scaler.mean_, 1 / scaler.scale_)
    low, high = (X.min(axis=0), X.max(axis=0)) if isinstance(X, np.ndarray) else min_max_axis(X, axis=0)
    span = np.where(high > low, high - low, 1).astype(float)
    return Scaling(low.astype(float), 1 / span) if input_range == "unit" else Scaling((low + high) / 2, 2 / span)
