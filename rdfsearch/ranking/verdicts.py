"""Whether the data agrees with each clue: the reasons for a result, and the exact matches."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from rdfsearch.features.matrix import Features
from rdfsearch.ranking.description import Clue, having


class Verdict(IntEnum):
    UNKNOWN = 0
    MATCHING = 1
    CONFLICTING = 2


def verdicts(features: Features, clues: Sequence[Clue]) -> np.ndarray:
    """A verdict for each clue and entity. No value for a facet means unknown, never absent."""
    table = np.zeros((len(clues), features.entity_count), np.int8)
    for row, clue in zip(table, clues, strict=True):
        row[features.known[clue.facet]] = Verdict.MATCHING if clue.absent else Verdict.CONFLICTING
        row[having(features, clue)] = Verdict.CONFLICTING if clue.absent else Verdict.MATCHING
    return table


def exact_count(table: np.ndarray) -> int:
    return int(np.count_nonzero((table == Verdict.MATCHING.value).all(axis=0)))
