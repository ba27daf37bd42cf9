"""What the search needs of a model."""

from collections.abc import Sequence
from typing import ClassVar, Protocol, Self

import numpy as np

from rdfsearch.classifiers.samples import Sample
from rdfsearch.features.matrix import Features
from rdfsearch.ranking.description import Clue


class Classifier(Protocol):
    """A dataclass of arrays and plain values, so that a build can hold it."""

    name: ClassVar[str]

    @classmethod
    def fit(cls, features: Features, samples: Sequence[Sample]) -> Self: ...

    def log_odds(self, features: Features, clues: Sequence[Clue]) -> np.ndarray:
        """A finite score for every entity, whose softmax is the calibrated probability."""
