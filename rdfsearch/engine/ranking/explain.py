"""The reasons for a result: whether the data agrees with each clue, and each clue in words."""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from kxsite.engine.arrays import contains, expand_ranges
from kxsite.engine.text import wordnet
from kxsite.engine.text.words import words
from rdfsearch.engine.features.clues import Clue, Measure, having
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.numbers import written
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.mentions import Superlative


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


def agreeing(features: Features, clue: Clue) -> np.ndarray:
    """Whether each entity agrees with a clue."""
    agrees = np.zeros(features.entity_count, bool)
    if clue.absent:
        agrees[features.known[clue.facet]] = True
    agrees[having(features, clue)] = not clue.absent
    return agrees


def exact_matches(features: Features, clues: Sequence[Clue]) -> np.ndarray:
    """The entities that agree with every clue."""
    if not clues:
        return np.arange(features.entity_count, dtype=features.known.columns.dtype)
    first, *rest = sorted(clues, key=lambda clue: _most_agreeing(features, clue))
    left = np.flatnonzero(agreeing(features, first)).astype(features.known.columns.dtype)
    for clue in rest:
        if not len(left):
            break
        left = left[np.logical_and(*_checked(features, clue, left))]
    return left


def exact_count(features: Features, clues: Sequence[Clue]) -> int:
    return len(exact_matches(features, clues))


def clue_name(index: DatasetIndex, clue: Clue) -> str:
    """It names the facet wherever the value alone would be ambiguous."""
    facet, value = clue_parts(index, clue)
    if isinstance(clue, Measure):
        return f"{facet} {value}"
    is_shared = len(index.gazetteer.find(words(index.feature_name(clue.feature)))) > 1
    is_anywhere = len(set(index.features.facet[list(clue.features)].tolist())) > 2  # as "brown" may be
    return f"{facet}: {within_sentence(value)}" if (is_shared and not is_anywhere) or value in ("Yes", "No") else value


def clue_parts(index: DatasetIndex, clue: Clue) -> tuple[str, str]:
    """The facet and the value, as a chip has them."""
    facets = index.features.facets
    if isinstance(clue, Measure):
        return facets[clue.facet].label, f"{'not ' * clue.absent}{amount_text(clue)}"
    names = list(dict.fromkeys(map(index.feature_name, clue.features)))
    labels = list(dict.fromkeys(facets[index.features.facet[feature]].label for feature in clue.features))
    if names in (["Yes"], ["No"]):
        return labels[0], "Yes" if (names == ["Yes"]) != clue.absent else "No"
    shared = [word for word in labels[0].split() if all(word in label.split() for label in labels)]
    facet = " or ".join(labels) if len(labels) <= 2 else " ".join(shared).capitalize()
    value = " or ".join([names[0], *map(within_sentence, names[1:])])
    return facet, f"Not {within_sentence(value)}" if clue.absent else value


def within_sentence(name: str) -> str:
    is_common = name[1:].islower() and not wordnet.load().is_name(name.partition(" ")[0].lower())
    return (
        name.lower() if is_common or name in ("Yes", "No") or name.startswith("Not ") and name[1:].islower() else name
    )


def superlative_name(index: DatasetIndex, superlative: Superlative) -> str:
    facet = index.features.facets[superlative.facet]
    ends = ("earliest", "latest") if facet.is_year else ("lowest", "highest")
    return f"{facet.label}: {ends[superlative.is_highest]} first"


def amount_text(measure: Measure, exact: bool = False) -> str:
    low, high = (f"{bound:.15g}" if exact else written(bound) for bound in (measure.low, measure.high))
    if measure.is_estimate:
        return low if exact else f"about {low}"
    if low == high:
        return low
    if math.isinf(measure.low):
        return f"up to {high}"
    return f"at least {low}" if math.isinf(measure.high) else f"{low} to {high}"


def _checked(features: Features, clue: Clue, entities: np.ndarray, slack: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """Which entities have a value for the clue's facet, and which agree with the clue if they have."""
    known = features.known[clue.facet]
    places = known.searchsorted(entities)
    is_known = known.take(places, mode="clip") == entities
    if isinstance(clue, Measure):
        fits = _in_range(features, clue, entities, places, -slack if clue.absent else slack)
    else:
        fits = contains(features.postings[clue.feature], entities)
        for other in clue.others:  # which may be of another facet
            fits |= contains(features.postings[other], entities)
        is_known |= fits
    return is_known, ~fits if clue.absent else fits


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
    return sum(len(features.postings[feature]) for feature in clue.features)
