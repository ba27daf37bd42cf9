"""How people reply to yes/no questions, and the question with the highest expected information gain.

A volunteered feature says much, because it was picked out of all that could be said. A reply carries one bit at most,
however rare the feature, so it has a likelihood of its own.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import entr, expit

from kxsite.engine.arrays import best, contains, firsts
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.numbers import Scale

REPLY_ERROR_RATE = 0.07  # the probability of a wrong reply
REPLY_BLUR = 0.07  # on a facet's scale: nearer to a bound than this, a reply could go either way

MIN_CANDIDATES, MAX_CANDIDATES = 20, 1000
NEGLIGIBLE = 1e-3  # of the leader's probability
NUMBERS_TRIED = 8
CLEARANCE = 4 * REPLY_BLUR  # from this far, a bound is plainly above or below a number

UNSURE_EASE = 0.6  # what is left of a question's worth, for each "not sure" about another value of the same facet


@dataclass
class _Candidates:
    entities: np.ndarray
    weights: np.ndarray


def next_question(
    features: Features,
    probabilities: np.ndarray,
    clues: Sequence[Clue],
    skipped: Collection[int] = (),
    unsure: Collection[Trait] = (),
) -> Clue | None:
    """A feature, or an upper bound for a number. Never of a skipped facet, nor one that the visitor is unsure of."""
    if (candidates := _candidates(probabilities)) is None:
        return None
    ease = features.ease.copy()
    for trait in unsure:
        ease[trait.facet] *= UNSURE_EASE
    ease[[*skipped, *(clue.facet for clue in clues if isinstance(clue, Measure) and not clue.asked)]] = 0
    settled = [clue.feature for clue in (*clues, *unsure) if isinstance(clue, Trait)]
    options = [*_best_trait(features, candidates, ease, settled), *_best_bounds(features, candidates, ease, clues)]
    worth, question = max(options, key=lambda option: option[0], default=(0.0, None))
    return question if worth > 1e-9 else None


def reply_log_odds(features: Features, replies: Sequence[Clue]) -> np.ndarray:
    """Relative to an entity with no value for the facet, which replies as any of the others might."""
    total = np.zeros(features.entity_count, np.float32)
    for reply in replies:
        known, membership = features.known[reply.facet], _membership(features, reply)
        probability = probability_of_yes(1 - membership if reply.absent else membership)
        total[known] += np.log(probability / probability.mean())
    return total


def probability_of_yes(membership: np.ndarray) -> np.ndarray:
    """A binary symmetric channel: the true answer is flipped at the error rate."""
    return REPLY_ERROR_RATE + (1 - 2 * REPLY_ERROR_RATE) * membership


def seems_below(positions: np.ndarray, bound: np.ndarray | float) -> np.ndarray:
    return expit((bound - positions) / REPLY_BLUR)


def _membership(features: Features, clue: Clue) -> np.ndarray:
    """How true the clue is, from 0 to 1, of each entity that has a value for its facet."""
    known = features.known[clue.facet]
    if not isinstance(clue, Measure):
        membership = np.zeros(len(known))
        membership[known.searchsorted(features.postings[clue.feature])] = 1
        return membership
    positions, (low, high) = features.positions_of(clue.facet), clue.positions(features)
    owners = known.searchsorted(features.numbers[clue.facet])
    return np.bincount(owners, seems_below(positions, high) - seems_below(positions, low)) / np.bincount(owners)


def _candidates(probabilities: np.ndarray) -> _Candidates | None:
    if not (highest := probabilities.max()):
        return None
    likely = np.flatnonzero(probabilities >= NEGLIGIBLE * highest)
    if len(likely) < MIN_CANDIDATES:
        likely = best(probabilities, MIN_CANDIDATES)
        likely = likely[probabilities[likely] > 0]
    weights = probabilities[likely].astype(float)
    if len(likely) > MAX_CANDIDATES:
        # Systematic resampling, so that the start of the alphabet does not stand for a flat distribution.
        mass = np.cumsum(weights, out=weights)
        drawn = mass.searchsorted((np.arange(MAX_CANDIDATES) + 0.5) * mass[-1] / MAX_CANDIDATES)
        drawn, weights = np.unique(drawn, return_counts=True)
        likely = likely[drawn]
    return _Candidates(likely.astype(np.int32), weights / weights.sum())


def _best_trait(
    features: Features, candidates: _Candidates, ease: np.ndarray, settled: list[int]
) -> list[tuple[float, Clue]]:
    which, cells = features.traits.gather(candidates.entities)
    held = features.traits.columns[cells]
    if not len(held):
        return []
    options, option = np.unique(held, return_inverse=True)
    facets = features.facet[options]
    held_facets, weights = features.facet[held], candidates.weights[which]
    once = firsts(which, held_facets)  # an entity's features are sorted by facet
    known = np.bincount(held_facets[once], weights[once], len(features.facets))[facets]
    has = np.bincount(option, weights, len(options))
    # Expected information gain, H(reply) - H(reply | entity). An entity with no value for the facet replies as the
    # others do, which says nothing about it.
    worth = ease[facets] * features.listed[options] * known * (_reply_entropy(has / known) - _MIN_ENTROPY)
    worth[contains(np.sort(settled), options)] = 0
    at = worth.argmax()
    return [(float(worth[at]), Trait(int(facets[at]), int(options[at]), asked=True))]


def _best_bounds(
    features: Features, candidates: _Candidates, ease: np.ndarray, clues: Sequence[Clue]
) -> list[tuple[float, Clue]]:
    facets = features.numeric[ease[features.numeric] > 0][:NUMBERS_TRIED].tolist()
    if not facets:
        return []
    positions = np.array([_positions(features, facet, candidates.entities) for facet in facets])
    unknown = np.isnan(positions)
    weights = np.where(unknown, 0, candidates.weights)
    known = weights.sum(axis=1, keepdims=True)
    weights /= np.maximum(known, 1e-30)
    bounds = _bounds(positions, weights)  # facet × bound
    below = seems_below(np.where(unknown, 0, positions)[:, None], bounds[..., None])  # facet × bound × candidate
    # Expected information gain, as for a trait. Near a bound, even a known entity's reply is uncertain.
    conditional_entropy = (_reply_entropy(below) * weights[:, None]).sum(axis=2)
    gain = _reply_entropy((below * weights[:, None]).sum(axis=2)) - conditional_entropy
    worth = np.where(np.isnan(gain), 0, ease[facets, None] * known * gain)
    for clue in clues:
        if isinstance(clue, Measure) and clue.facet in facets:
            row, edge = facets.index(clue.facet), clue.low if math.isinf(clue.high) else clue.high
            worth[row, np.abs(bounds[row] - features.scale(clue.facet).position(edge)) < 2 * REPLY_BLUR] = 0
    row, column = divmod(int(worth.argmax()), worth.shape[1])
    if not worth[row, column]:
        return []
    bound = _round(features.scale(facets[row]), float(bounds[row, column]))
    return [(float(worth[row, column]), Measure(facets[row], -math.inf, bound, asked=True))]


def _positions(features: Features, facet: int, entities: np.ndarray) -> np.ndarray:
    """Each entity's first number on the facet's scale, or NaN."""
    measured = features.numbers[facet]
    at = measured.searchsorted(entities)
    return np.where(
        measured.take(at, mode="clip") == entities, features.positions_of(facet).take(at, mode="clip"), np.nan
    )


def _bounds(positions: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """On each side of the weighted median: halfway to the next number, and clear of a leader with others close by."""
    rows, order = np.arange(len(positions))[:, None], np.argsort(positions, axis=1)
    middle = (weights[rows, order].cumsum(axis=1) >= 0.5).argmax(axis=1, keepdims=True)
    median = positions[rows, order[rows, middle]]
    before = np.fmax.reduce(np.where(positions < median, positions, np.nan), axis=1, keepdims=True)
    after = np.fmin.reduce(np.where(positions > median, positions, np.nan), axis=1, keepdims=True)
    return np.concatenate([(before + median) / 2, (median + after) / 2, median - CLEARANCE, median + CLEARANCE], axis=1)


def _round(scale: Scale, position: float) -> float:
    """The number with the fewest digits that asks nearly the same."""
    number = scale.number(position)
    rounded = (float(f"{number:.{digits}g}") for digits in range(1, 16))
    return next((near for near in rounded if abs(scale.position_of(near) - position) < REPLY_BLUR), number)


def _reply_entropy(membership: np.ndarray) -> np.ndarray:
    """Binary entropy, in nats."""
    probability = probability_of_yes(membership)
    return entr(probability) + entr(1 - probability)


_MIN_ENTROPY = _reply_entropy(np.zeros(1))  # what is left where the true answer is certain
