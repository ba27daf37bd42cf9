"""The reasons for a result: whether the data agrees with each clue, and each clue in words."""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from kxsite.engine.arrays import contains, expand_ranges, firsts
from rdfsearch.engine.features.clues import Clue, Measure, having
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.numbers import written
from rdfsearch.engine.index.dataset_index import DatasetIndex


class MatchStatus(IntEnum):
    UNKNOWN = 0
    MATCHING = 1
    CONFLICTING = 2


def match_statuses(features: Features, clues: Sequence[Clue], entities: np.ndarray, slack: float = 0.0) -> np.ndarray:
    """A `MatchStatus` for each entity and clue. No value for a facet means unknown, never absent.

    A number still agrees if it misses by less than `slack`, on its facet's scale.
    """
    known, agrees = np.zeros((2, len(clues), len(entities)), bool)
    wanted = entities.astype(features.known.columns.dtype)
    for row, clue in enumerate(clues):
        known[row], agrees[row] = _checked(features, clue, wanted, slack)
    return (known * np.where(agrees, MatchStatus.MATCHING.value, MatchStatus.CONFLICTING.value)).T.astype(np.int8)


def exact_count(features: Features, clues: Sequence[Clue]) -> int:
    """How many entities agree with every clue."""
    if not clues:
        return features.entity_count
    first, *rest = sorted(clues, key=lambda clue: _most_agreeing(features, clue))
    known, left = features.known[first.facet], having(features, first)
    left = known[~contains(left, known)] if first.absent else left[firsts(left)]
    for clue in rest:
        if not len(left):
            break
        left = left[np.logical_and(*_checked(features, clue, left))]
    return len(left)


def clue_name(index: DatasetIndex, clue: Clue) -> str:
    facet = index.features.facets[clue.facet].label
    if isinstance(clue, Measure):
        return f"{facet} {amount_text(clue)}"
    name = index.feature_name(clue.feature)
    if name in ("True", "False", "Yes", "No"):
        name = f"{facet}: {name.lower()}"
    return f"Not {name}" if clue.absent else name


def amount_text(measure: Measure, exact: bool = False) -> str:
    low, high = (f"{bound:.15g}" if exact else written(bound) for bound in (measure.low, measure.high))
    if measure.is_estimate:
        return low if exact else f"about {low}"
    if math.isinf(measure.low):
        return f"up to {high}"
    return f"at least {low}" if math.isinf(measure.high) else f"{low} to {high}"


def _checked(features: Features, clue: Clue, entities: np.ndarray, slack: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """Which entities have a value for the clue's facet, and which agree with the clue if they have."""
    known = features.known[clue.facet]
    places = known.searchsorted(entities)
    if isinstance(clue, Measure):
        fits = _in_range(features, clue, entities, places, -slack if clue.absent else slack)
    else:
        fits = contains(features.postings[clue.feature], entities)
    return known.take(places, mode="clip") == entities, ~fits if clue.absent else fits


def _in_range(features: Features, clue: Measure, entities: np.ndarray, places: np.ndarray, slack: float) -> np.ndarray:
    if slack:
        values, (low, high) = features.positions_of(clue.facet), clue.positions(features)
    else:  # positions are rounded, and an exact match must be what SPARQL finds
        values, (low, high) = features.numbers.values_of(clue.facet), clue.bounds(features)
    low, high = low - slack, high + slack
    if len(values) == features.known.sizes[clue.facet]:  # one number each, in the order of `places`
        own = values.take(places, mode="clip")
        return (own >= low) & (own <= high)
    owners = features.numbers[clue.facet]
    which, cells = expand_ranges(owners.searchsorted(entities), owners.searchsorted(entities, "right"))
    own = features.nearest(clue.facet, values, low)[cells]
    inside = np.zeros(len(entities), bool)
    inside[which[(own >= low) & (own <= high)]] = True
    return inside


def _most_agreeing(features: Features, clue: Clue) -> int:
    if isinstance(clue, Measure) or clue.absent:
        return len(features.known[clue.facet])
    return len(features.postings[clue.feature])
