"""The yes/no question whose reply is expected to say most about which entity is meant."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from kxsite.files.arrays import best, distinct, pack, unpack
from rdfsearch.features.matrix import Facet, Features
from rdfsearch.features.numbers import Scale
from rdfsearch.ranking.description import Clue, Measure, Trait
from rdfsearch.ranking.replies import HESITATION, chance_of_yes, seems_below

FEWEST_CANDIDATES, MOST_CANDIDATES = 20, 1000
NEGLIGIBLE = 1e-3  # of the leader's probability
NUMBERS_TRIED = 8
CLEARANCE = 4 * HESITATION  # from this far, a bound is plainly above or below a number

# How readily a person can answer, as a share of a question's worth.
RANK_EASE = 0.15
HIDDEN_EASE = 0.5
DOUBT_EASE = 0.6  # for each "not sure" about another value of the same facet
_RANK = re.compile(
    r"\b((sub|super|infra|parv)?(genus|tribe|family|order|phylum)|(sub|super|infra)class|clade|taxon|taxonomy)\b", re.I
)
_DURATIONS = frozenset("h d y yr hour hours day days week weeks month months year years".split())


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
    if not probabilities.any():
        return None
    candidates = _candidates(probabilities)
    ease = np.array([ease_of(facet) if facet.askable else 0.0 for facet in features.facets])
    for trait in unsure:
        ease[trait.facet] *= DOUBT_EASE
    ease[[*skipped, *(clue.facet for clue in clues if isinstance(clue, Measure) and not clue.asked)]] = 0
    settled = [clue.feature for clue in (*clues, *unsure) if isinstance(clue, Trait)]
    options = [*_best_trait(features, candidates, ease, settled), *_best_bounds(features, candidates, ease, clues)]
    worth, question = max(options, key=lambda option: option[0], default=(0.0, None))
    return question if worth > 1e-9 else None


def ease_of(facet: Facet) -> float:
    """A colour can be seen. A life span or a link takes looking up, and whoever knows the genus needs no key."""
    if _RANK.search(facet.label):
        return RANK_EASE
    return HIDDEN_EASE if facet.is_inverse or facet.unit in _DURATIONS else 1.0


def _candidates(probabilities: np.ndarray) -> _Candidates:
    likely = np.flatnonzero(probabilities >= NEGLIGIBLE * probabilities.max())
    if len(likely) < FEWEST_CANDIDATES:
        likely = best(probabilities, min(FEWEST_CANDIDATES, int(np.count_nonzero(probabilities))))
    weights = probabilities[likely].astype(float)
    if len(likely) > MOST_CANDIDATES:
        # Evenly through the probability mass, so that the start of the alphabet does not stand for a flat distribution.
        mass = np.cumsum(weights)
        drawn = mass.searchsorted((np.arange(MOST_CANDIDATES) + 0.5) * mass[-1] / MOST_CANDIDATES)
        drawn, weights = np.unique(drawn, return_counts=True)
        likely = likely[drawn]
    return _Candidates(likely, weights / weights.sum())


def _best_trait(
    features: Features, candidates: _Candidates, ease: np.ndarray, settled: list[int]
) -> list[tuple[float, Clue]]:
    which, cells = features.traits.gather(candidates.entities)
    held = features.traits.columns[cells]
    if not len(held):
        return []
    options, option = np.unique(held, return_inverse=True)
    facets = features.facet[options]
    pair_facets, pair_candidates = unpack(distinct(pack(features.facet[held], which)))
    known = np.bincount(pair_facets, candidates.weights[pair_candidates], len(features.facets))[facets]
    has = np.bincount(option, candidates.weights[which], len(options))
    # An entity with no value for the facet replies as the others do, which says nothing about it.
    worth = ease[facets] * features.listed[options] * known * (_doubt(has / known) - _doubt(np.zeros(1)))
    worth[np.isin(options, settled)] = 0
    at = worth.argmax()
    return [(float(worth[at]), Trait(int(facets[at]), int(options[at]), asked=True))]


def _best_bounds(
    features: Features, candidates: _Candidates, ease: np.ndarray, clues: Sequence[Clue]
) -> list[tuple[float, Clue]]:
    facets = [at for at, facet in enumerate(features.facets) if facet.scale and ease[at]][:NUMBERS_TRIED]
    if not facets:
        return []
    positions = np.array([_positions(features, facet, candidates.entities) for facet in facets])
    weights = np.where(np.isnan(positions), 0, candidates.weights)
    known = weights.sum(axis=1, keepdims=True)
    weights /= np.maximum(known, 1e-30)
    bounds = _bounds(positions, weights)  # facet × bound
    below = seems_below(np.nan_to_num(positions)[:, None], bounds[..., None])  # facet × bound × candidate
    told = _doubt((below * weights[:, None]).sum(axis=2)) - (_doubt(below) * weights[:, None]).sum(axis=2)
    worth = np.nan_to_num(ease[facets, None] * known * told)
    for clue in clues:
        if isinstance(clue, Measure) and clue.facet in facets:
            row, edge = facets.index(clue.facet), clue.low if math.isinf(clue.high) else clue.high
            worth[row, np.abs(bounds[row] - features.scale(clue.facet).position(edge)) < 2 * HESITATION] = 0
    row, column = divmod(int(worth.argmax()), worth.shape[1])
    if not worth[row, column]:
        return []
    bound = _round(features.scale(facets[row]), float(bounds[row, column]))
    return [(float(worth[row, column]), Measure(facets[row], -math.inf, bound, asked=True))]


def _positions(features: Features, facet: int, entities: np.ndarray) -> np.ndarray:
    """Each entity's first number on the facet's scale, or NaN."""
    holders = features.numbers[facet]
    at = holders.searchsorted(entities.astype(holders.dtype))
    return np.where(
        holders.take(at, mode="clip") == entities, features.positions_of(facet).take(at, mode="clip"), np.nan
    )


def _bounds(positions: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """On each side of the weighted median: halfway to the next number, and clear of a leader that has close rivals."""
    order = np.argsort(positions, axis=1)
    middle = (np.take_along_axis(weights, order, 1).cumsum(axis=1) >= 0.5).argmax(axis=1, keepdims=True)
    median = np.take_along_axis(positions, np.take_along_axis(order, middle, 1), 1)
    before = np.fmax.reduce(np.where(positions < median, positions, np.nan), axis=1, keepdims=True)
    after = np.fmin.reduce(np.where(positions > median, positions, np.nan), axis=1, keepdims=True)
    return np.hstack([(before + median) / 2, (median + after) / 2, median - CLEARANCE, median + CLEARANCE])


def _round(scale: Scale, position: float) -> float:
    """The number with the fewest digits that asks nearly the same."""
    number = scale.number(position)
    rounded = (float(f"{number:.{digits}g}") for digits in range(1, 16))
    return next((near for near in rounded if abs(scale.position(near) - position) < HESITATION), number)


def _doubt(truth: np.ndarray) -> np.ndarray:
    """The entropy of the reply."""
    chance = chance_of_yes(truth)
    return entr(chance) + entr(1 - chance)
