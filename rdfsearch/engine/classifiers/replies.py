"""What replies to questions say of the entities, from a visitor who may be careful or careless.

A volunteered feature says much, because it was chosen out of all that could be said. A reply only chooses among the
question's options, however rare the feature, so it has a likelihood of its own.
"""

import math
from collections.abc import Sequence

import numpy as np
import scipy  # its parts load on first use, which a small change may never come to

from rdfsearch.engine.classifiers.visitors import DEFAULT_RATES, ErrorRates, Visitor, affirmation, pick
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.features.matrix import Features

REPLY_BLUR = 0.07  # on a facet's scale: nearer to a bound than this, a reply could go either way
AMOUNTS_TOLD_APART = 8  # typing a number is like picking one of so many
_TINY = 1e-30


def reply_log_odds(features: Features, replies: Sequence[Clue], rates: ErrorRates = DEFAULT_RATES) -> np.ndarray:
    """A mixture over the two kinds of visitor, so the kind that explains these replies better counts for more."""
    if not replies:
        return np.zeros(features.entity_count, np.float32)
    weights = _weights(features, replies, rates.redundancy)
    careful = _log_likelihood(features, replies, weights, rates.careful_visitor)
    careless = _log_likelihood(features, replies, weights, rates.careless_visitor)
    highest = max(careful.max(), careless.max())
    mixed = (1 - rates.careless) * np.exp(careful - highest) + rates.careless * np.exp(careless - highest)
    return np.asarray(np.log(mixed + _TINY))


def seems_below(positions: np.ndarray, bound: np.ndarray | float) -> np.ndarray:
    return scipy.special.expit((bound - positions) / REPLY_BLUR)


def _log_likelihood(features: Features, replies: Sequence[Clue], weights: np.ndarray, visitor: Visitor) -> np.ndarray:
    """A weighted composite likelihood. An entity with no value for a facet replies as any of the others might."""
    total, unknown = np.zeros(features.entity_count, np.float32), 0.0
    for reply, weight in zip(replies, weights.tolist(), strict=True):
        known, chance = features.known[reply.facet], _chance(features, reply, visitor)
        mean = float(chance.sum()) / len(chance)
        unknown += weight * math.log(mean)
        log_ratio = weight * np.log(chance / mean, dtype=np.float32)
        if len(known) == len(total):
            total += log_ratio
        else:
            np.add.at(total, known, log_ratio)
    total += unknown
    return total


def _weights(features: Features, replies: Sequence[Clue], redundancy: float) -> np.ndarray:
    """One over each reply's design effect: three that overlap fully, and repeat every mistake, count as one."""
    weights = np.ones(len(replies))
    traits = {at: reply for at, reply in enumerate(replies) if isinstance(reply, Trait)}
    if len(traits) > 1:
        about = [features.offered_in(t.facet) if t.picked else np.array([t.feature]) for t in traits.values()]
        weights[list(traits)] = 1 / (1 + redundancy * (features.resemblance.overlap(about).sum(axis=1) - 1))
    return weights


def _chance(features: Features, reply: Clue, visitor: Visitor) -> np.ndarray:
    """Of this reply, for each entity that has a value for its facet."""
    if isinstance(reply, Trait) and reply.picked and not reply.absent:
        picked = np.minimum(sum(pick(features, feature, visitor) for feature in reply.features), 1)
        return visitor.says(picked, max(len(features.offered_in(reply.facet)), 2) / len(reply.features))
    if isinstance(reply, Measure) and reply.is_bounded and not reply.absent:
        return visitor.says(_within(features, reply), AMOUNTS_TOLD_APART)
    seen = _within(features, reply) if isinstance(reply, Measure) else affirmation(features, reply.feature, visitor)
    return visitor.says(1 - seen if reply.absent else seen)


def _within(features: Features, measure: Measure) -> np.ndarray:
    positions, (low, high) = features.positions_of(measure.facet), measure.positions(features)
    if measure.is_bounded:
        positions = features.nearest(measure.facet, positions, (low + high) / 2)
    inside = seems_below(positions, high) - seems_below(positions, low)
    known, measured = features.known[measure.facet], features.numbers[measure.facet]
    if len(known) == len(measured):
        return np.asarray(inside)
    owners = known.searchsorted(measured)
    return np.bincount(owners, inside) / np.bincount(owners)
