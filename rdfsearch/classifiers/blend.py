"""The witness and a network together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rdfsearch.classifiers.neural import Network
from rdfsearch.features.matrix import Features
from rdfsearch.ranking.description import Clue


@dataclass
class Blend:
    name: ClassVar[str] = "blend"

    network: Network
    witness_share: float
    network_share: float

    def log_odds(self, features: Features, clues: Sequence[Clue]) -> np.ndarray:
        witnessed = self.network.witness.log_odds(features, clues)
        return self.witness_share * witnessed + self.network_share * self.network.log_odds(features, clues)
