"""What SigLIP's vectors say of a library's pictures."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kxsite.engine.arrays import best
from kxsite.engine.encoders import TextEncoder

# Cosines between a text and a picture. They are small: 0.1 is a sure match.
PLAIN = 0.075
CONVINCING = 0.06
MIN_FLOOR = 0.02
# How far below the floor a picture may be if it resembles the best matches by at least MIN_FEEDBACK_SIMILARITY.
FEEDBACK_ALLOWANCE = 0.025
MIN_FEEDBACK_SIMILARITY = 0.1
FEEDBACK_DEPTH = 5


@dataclass
class PictureScorer:
    vectors: np.ndarray
    known: np.ndarray

    def showing(self, thing: str, encoder: TextEncoder) -> np.ndarray:
        """Each picture's cosine to a word or two, worded so that a thing in the background counts too."""
        return self.vectors @ encoder.texts([f"a photo containing {thing}"])[0]

    def floor(self, cosines: np.ndarray) -> float:
        """The least cosine to a text that is worth showing.

        A thing in the background scores no higher than a chance similarity does. So faint matches count only as far as
        the best one proves that the library has such things at all, and chance does better among more pictures.
        """
        top = float(cosines.max())
        convincing = min(CONVINCING, 0.03 + 0.005 * np.log1p(self.known.sum()))
        return max(convincing - 3 * (top - convincing), MIN_FLOOR)

    def with_feedback(self, cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pseudo-relevance feedback: each picture's similarity to a text's best matches, and whether to show it."""
        floor = self.floor(cosines)
        fitting = cosines >= floor
        top = best(cosines, min(FEEDBACK_DEPTH, int(fitting.sum())))
        similarity = self.similarity(self.vectors[top])
        if floor < CONVINCING - FEEDBACK_ALLOWANCE:
            fitting |= (similarity >= MIN_FEEDBACK_SIMILARITY) & (cosines >= floor - FEEDBACK_ALLOWANCE)
        return similarity, fitting & self.known

    def similarity(self, examples: np.ndarray) -> np.ndarray:
        """Mean cosine to some pictures as seen from the library's centre, where what all share counts for nothing."""
        offsets = examples - self._centre
        direction = (offsets / np.linalg.norm(offsets, axis=1, keepdims=True)).sum(axis=0) / max(len(examples), 1)
        return (self.vectors @ direction - self._centre @ direction) / self._distances

    @cached_property
    def _centre(self) -> np.ndarray:
        return self.vectors.sum(axis=0) / np.float32(self.known.sum() + 1)  # the 1 keeps it off a lone picture

    @cached_property
    def _distances(self) -> np.ndarray:
        return np.sqrt(1 - 2 * (self.vectors @ self._centre) + self._centre @ self._centre)
