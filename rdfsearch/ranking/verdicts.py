"""Whether the data agrees with each clue: the reasons for a result, and the exact matches."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from kxsite.files.arrays import contains, distinct, spread
from rdfsearch.features.matrix import Features
from rdfsearch.ranking.description import Clue, Measure, having


class Verdict(IntEnum):
    UNKNOWN = 0
    MATCHING = 1
    CONFLICTING = 2


def verdicts(features: Features, clues: Sequence[Clue], entities: np.ndarray, slack: float = 0.0) -> np.ndarray:
    """A verdict for each entity and clue. No value for a facet means unknown, never absent.

    A number still agrees if it misses by less than `slack`, on its facet's scale.
    """
    table = np.zeros((len(entities), len(clues)), np.int8)
    for column, clue in zip(table.T, clues, strict=True):
        if isinstance(clue, Measure):
            agrees = _in_range(features, clue, entities, -slack if clue.absent else slack) != clue.absent
        else:
            agrees = contains(features.holders[clue.feature], entities) != clue.absent
        known = contains(features.known[clue.facet], entities)
        column[known] = np.where(agrees, Verdict.MATCHING.value, Verdict.CONFLICTING.value)[known]
    return table


def _in_range(features: Features, clue: Measure, entities: np.ndarray, slack: float) -> np.ndarray:
    holders = features.numbers[clue.facet]
    wanted = entities.astype(holders.dtype)
    which, cells = spread(holders.searchsorted(wanted), holders.searchsorted(wanted, "right"))
    if slack:
        values, (low, high) = features.positions_of(clue.facet), clue.positions(features)
    else:  # positions are rounded, and an exact match must be what SPARQL finds
        values, (low, high) = features.numbers.values_of(clue.facet), clue.bounds(features)
    values = features.nearest(clue.facet, values, low - slack)[cells]
    inside = np.zeros(len(entities), bool)
    inside[which[(values >= low - slack) & (values <= high + slack)]] = True
    return inside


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
