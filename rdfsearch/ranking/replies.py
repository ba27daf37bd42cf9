"""How a person replies to a yes/no question.

A volunteered feature says much, because it was picked out of all that could be said. A reply says at most which of two
halves the thing is in, however rare the feature.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from rdfsearch.features.matrix import Features
from rdfsearch.ranking.description import Clue, Measure

SLIP = 0.07  # the chance of a wrong reply
HESITATION = 0.07  # on a facet's scale: nearer to a bound than this, a reply could go either way


def log_odds(features: Features, replies: Sequence[Clue]) -> np.ndarray:
    """Relative to an entity with no value for the facet, which replies as any of the others might."""
    total = np.zeros(features.entity_count, np.float32)
    for reply in replies:
        known, truth = features.known[reply.facet], _truth(features, reply)
        chance = chance_of_yes(1 - truth if reply.absent else truth)
        total[known] += np.log(chance / chance.mean())
    return total


def chance_of_yes(truth: np.ndarray) -> np.ndarray:
    return SLIP + (1 - 2 * SLIP) * truth


def seems_below(positions: np.ndarray, bound: np.ndarray | float) -> np.ndarray:
    return expit((bound - positions) / HESITATION)


def _truth(features: Features, clue: Clue) -> np.ndarray:
    """How true the clue is, from 0 to 1, of each entity that has a value for its facet."""
    known = features.known[clue.facet]
    if not isinstance(clue, Measure):
        truth = np.zeros(len(known))
        truth[known.searchsorted(features.holders[clue.feature])] = 1
        return truth
    positions, (low, high) = features.positions_of(clue.facet), clue.positions(features)
    owners = known.searchsorted(features.numbers[clue.facet])
    return np.bincount(owners, seems_below(positions, high) - seems_below(positions, low)) / np.bincount(owners)
