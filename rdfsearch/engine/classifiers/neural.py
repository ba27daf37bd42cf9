"""One of paper 1's networks behind `Classifier`, alone or blended with the noisy-channel model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rdfsearch.engine.classifiers.input_layout import InputLayout
from rdfsearch.engine.classifiers.networks.weights import Weights
from rdfsearch.engine.classifiers.noisy_channel import NoisyChannel
from rdfsearch.engine.features.clues import Clue
from rdfsearch.engine.features.matrix import Features

MAX_LOG_ODDS_GAP = 50.0  # below the leader: a class with no votes is unlikely, never impossible


@dataclass
class TrainedNetwork:
    name: str
    layout: InputLayout
    entities: np.ndarray  # of each class
    weights: Weights
    noisy_channel: NoisyChannel  # weighs the clues that the network has no input for
    inverse_temperature: float = 1.0

    def log_odds(self, features: Features, clues: Sequence[Clue]) -> np.ndarray:
        covered = [clue for clue in clues if self.layout.covers(clue)]
        total = self.noisy_channel.log_odds(features, [clue for clue in clues if clue not in covered])
        if covered:
            total += self.inverse_temperature * self._scores(features, covered)
        return total

    def _scores(self, features: Features, clues: Sequence[Clue]) -> np.ndarray:
        of_classes = self.weights.log_scores(self.layout.encode(features, clues)[None])[0]
        of_classes = np.maximum(of_classes - of_classes.max(), -MAX_LOG_ODDS_GAP)
        # An entity with no value for any input is unknown, not ruled out, so it ranks with the middling ones.
        scores = np.full(features.entity_count, np.median(of_classes), np.float32)
        scores[self.entities] = of_classes
        return scores


@dataclass
class Blend:
    name: ClassVar[str] = "blend"

    network: TrainedNetwork
    noisy_channel_share: float
    network_share: float

    def log_odds(self, features: Features, clues: Sequence[Clue]) -> np.ndarray:
        baseline = self.network.noisy_channel.log_odds(features, clues)
        return self.noisy_channel_share * baseline + self.network_share * self.network.log_odds(features, clues)
