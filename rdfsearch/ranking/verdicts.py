"""Whether the data agrees with each clue: the reasons for a result, and the exact matches."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from kxsite.files.arrays import contains, distinct
from rdfsearch.features.matrix import Features
from rdfsearch.ranking.description import Clue, having


class Verdict(IntEnum):
    UNKNOWN = 0
    MATCHING = 1
    CONFLICTING = 2


def verdicts(features: Features, clues: Sequence[Clue], entities: np.ndarray) -> np.ndarray:
    """A verdict for each entity and clue. No value for a facet means unknown, never absent."""
    table = np.zeros((len(entities), len(clues)), np.int8)
    for column, clue in zip(table.T, clues, strict=True):
        agrees = contains(having(features, clue), entities) != clue.absent
        known = contains(features.known[clue.facet], entities)
        column[known] = np.where(agrees, Verdict.MATCHING.value, Verdict.CONFLICTING.value)[known]
    return table


def exact_count(features: Features, clues: Sequence[Clue]) -> int:
    """How many entities agree with every clue."""
    if not clues:
        return features.entity_count
    rarest_first = sorted(clues, key=lambda clue: len(features.known[clue.facet]))
    first = rarest_first[0]
    left = features.known[first.facet] if first.absent else distinct(having(features, first))
    for clue in rarest_first:
        left = left[contains(having(features, clue), left) != clue.absent]
        if clue.absent:
            left = left[contains(features.known[clue.facet], left)]
        if not len(left):
            break
    return len(left)
