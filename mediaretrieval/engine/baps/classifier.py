"""Noise removal by stacking: a linear model of the wording, then two forests that each see the scores before them."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from mediaretrieval.engine.baps.context import prediction_context, wording_context
from mediaretrieval.engine.baps.features import measure
from mediaretrieval.engine.baps.forest import Forest
from mediaretrieval.engine.baps.layout import Layout
from mediaretrieval.engine.baps.vocabulary import BlockVocabulary

WEIGHTS = Path(__file__).with_name("weights.npz")
_FORESTS = ("first", "second")


@dataclass(frozen=True)
class BlockClassifier:
    wording: np.ndarray
    first: Forest
    second: Forest

    def probabilities(self, layout: Layout) -> np.ndarray:
        """Each passage's probability of being content."""
        rows = np.hstack([measure(layout), wording_context(layout, BlockVocabulary.of(layout).scores(self.wording))])
        return self.second.probabilities(np.hstack([rows, prediction_context(layout, self.first.probabilities(rows))]))

    def save(self, path: Path) -> None:
        arrays = {f"{name}.{part}": array for name in _FORESTS for part, array in vars(getattr(self, name)).items()}
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, wording=self.wording, **arrays)

    @classmethod
    def load(cls, path: Path) -> "BlockClassifier":
        with np.load(path) as arrays:
            forests = [Forest(*(arrays[f"{name}.{part.name}"] for part in fields(Forest))) for name in _FORESTS]
            return cls(arrays["wording"], *forests)


@cache
def shipped() -> BlockClassifier:
    return BlockClassifier.load(WEIGHTS)
