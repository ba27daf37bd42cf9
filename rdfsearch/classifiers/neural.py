"""One of paper 1's networks, trained and behind `Classifier`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rdfsearch.classifiers.encoding import Encoding
from rdfsearch.classifiers.networks.weights import Weights
from rdfsearch.classifiers.witness import NoisyWitness
from rdfsearch.features.matrix import Features
from rdfsearch.ranking.description import Clue

DEEPEST = 50.0  # below the leader: a class with no votes is unlikely, never impossible


@dataclass
class Network:
    name: str
    encoding: Encoding
    entities: np.ndarray  # of each class
    weights: Weights
    witness: NoisyWitness  # weighs the clues that the network has no input for
    sharpness: float = 1.0  # the inverse of the temperature

    def log_odds(self, features: Features, clues: Sequence[Clue]) -> np.ndarray:
        covered = [clue for clue in clues if self.encoding.covers(clue)]
        total = self.witness.log_odds(features, [clue for clue in clues if clue not in covered])
        if covered:
            total += self.sharpness * self._scores(features, covered)
        return total

    def _scores(self, features: Features, clues: Sequence[Clue]) -> np.ndarray:
        of_classes = self.weights.log_scores(self.encoding.encode(features, clues)[None])[0]
        of_classes = np.maximum(of_classes - of_classes.max(), -DEEPEST)
        # An entity with no value for any input is unknown, not ruled out, so it ranks with the middling ones.
        scores = np.full(features.entity_count, np.median(of_classes), np.float32)
        scores[self.entities] = of_classes
        return scores
