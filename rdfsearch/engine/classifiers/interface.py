"""What the search needs of a model."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from rdfsearch.engine.features.clues import Clue
from rdfsearch.engine.features.matrix import Features


class Classifier(Protocol):
    """Valid only with the features that it was trained on, since it knows entities and features by number."""

    @property
    def name(self) -> str: ...

    def log_odds(self, features: Features, clues: Sequence[Clue]) -> np.ndarray:
        """A finite score for every entity, whose softmax is the calibrated probability."""
