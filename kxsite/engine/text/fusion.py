"""Score fusion: one ranking from signals on different scales, by a weighted mean of their z-scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass
class Signal:
    values: np.ndarray
    known: np.ndarray  # the documents that this measure applies to: a photo without words has no sentence vector
    weight: float
    # Where nearly all documents score alike, or there are only a few, their own deviation would blow up a trifle.
    min_deviation: float

    def standardised(self) -> np.ndarray:
        """Each document's z-score, and zero where the measure does not apply."""
        known = self.values[self.known]
        if not len(known):
            return np.zeros(len(self.values), np.float32)
        return np.where(self.known, (self.values - known.mean()) / max(known.std(), self.min_deviation), 0)


def fuse(signals: Sequence[Signal]) -> np.ndarray:
    """Each document's weighted mean over the signals that apply to it, so that a missing one is no handicap."""
    total = np.sum([np.float32(signal.weight) * signal.standardised() for signal in signals], axis=0)
    weights = np.sum([np.float32(signal.weight) * signal.known for signal in signals], axis=0)
    return total / np.where(weights > 0, weights, 1)
