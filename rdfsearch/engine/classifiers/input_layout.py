"""A description as a network's input: +1 for a stated feature, −1 for a denied one, numbers in overlapping bins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import Rows, best
from rdfsearch.engine.features.clues import Clue, Trait
from rdfsearch.engine.features.matrix import Features

MAX_TRAITS = 4096  # the rarest features beyond this get no input
BINS = 24
OUTSIDE = -1


@dataclass
class InputLayout:
    facets: list[int]
    column: np.ndarray  # of each feature, or OUTSIDE
    bins: Rows  # numeric facet → its columns, with the position on the facet's scale where each peaks
    width: int

    @classmethod
    def of(cls, features: Features, facets: Sequence[int]) -> "InputLayout":
        offered = np.flatnonzero(features.listed & np.isin(features.facet, facets))
        traits = np.sort(offered[best(features.postings.sizes[offered], MAX_TRAITS)])
        column = np.full(len(features.facet), OUTSIDE, np.int32)
        column[traits] = np.arange(len(traits))
        peaks = [_peaks(features, facet) for facet in facets]
        owners = np.repeat(np.array(facets, int), [len(found) for found in peaks])
        columns = len(traits) + np.arange(len(owners))
        bins = Rows.of(len(features.facets), owners, columns, np.concatenate([[], *peaks]))
        return cls([int(facet) for facet in facets], column, bins, len(traits) + len(owners))

    def covers(self, clue: Clue) -> bool:
        """Bins say "about this much". They cannot say "anywhere between" or "anything but"."""
        if isinstance(clue, Trait):
            return bool(self.column[clue.feature] != OUTSIDE)
        return clue.is_estimate and not clue.absent and bool(self.bins.sizes[clue.facet])

    def encode(self, features: Features, clues: Sequence[Clue]) -> np.ndarray:
        """The input for clues that are all covered."""
        row = np.zeros(self.width, np.float32)
        for clue in clues:
            if isinstance(clue, Trait):
                row[self.column[clue.feature]] += -1 if clue.absent else 1
            else:
                np.add.at(row, *self.binned(clue.facet, features.scale(clue.facet).position(np.array([clue.low]))))
        return row.clip(-1, 1)

    def binned(self, facet: int, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each number, the columns of the bins on either side and how it is shared between them."""
        columns, peaks = self.bins[facet], self.bins.values_of(facet)
        place = np.interp(positions, peaks, np.arange(len(peaks)))
        sides = np.stack([np.floor(place), np.ceil(place)], axis=1).astype(int)
        return columns[sides], np.stack([1 - place % 1, place % 1], axis=1)


def _peaks(features: Features, facet: int) -> np.ndarray:
    positions = features.positions_of(facet)
    if not len(positions):
        return positions
    return np.unique(np.quantile(positions, np.linspace(0, 1, BINS), method="nearest"))
