"""The question with the highest expected information gain: a yes or no, or a pick among a facet's values."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from scipy.special import entr

from kxsite.engine.arrays import best, contains, firsts, ranks_in_runs
from rdfsearch.engine.classifiers.replies import REPLY_BLUR, seems_below
from rdfsearch.engine.classifiers.visitors import DEFAULT_RATES, ErrorRates, Visitor
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.numbers import Scale
from rdfsearch.engine.ranking.candidates import Candidates, Held, likely_candidates
from rdfsearch.engine.ranking.dependencies import inapplicable

NUMBERS_TRIED = 8
SHORTLIST = 64  # features whose gain is worked out again, with smoothing
MAX_OPTIONS = 20
WORTHLESS = 1e-9  # nats
CLEARANCE = 4 * REPLY_BLUR  # from this far, a bound is plainly above or below a number

UNSURE_EASE = 0.6  # what is left of a question's worth, for each "not sure" about another value of the same facet

Question = TypeVar("Question")


@dataclass(frozen=True)
class Choice:
    """A question that is answered by picking one of a facet's values, or one side of a bound."""

    facet: int
    options: list[Clue]  # the likeliest first


def next_question(
    features: Features,
    probabilities: np.ndarray,
    clues: Sequence[Clue],
    skipped: Collection[int] = (),
    unsure: Collection[Trait] = (),
    rates: ErrorRates = DEFAULT_RATES,
    least: float = WORTHLESS,
) -> Clue | None:
    """A feature, or an upper bound for a number. Never of a skipped facet, nor one that the visitor is unsure of."""
    if (candidates := likely_candidates(probabilities)) is None:
        return None
    ease, visitor = _ease(features, candidates, clues, skipped, unsure), rates.careless_visitor
    settled = [at for clue in (*clues, *unsure) if isinstance(clue, Trait) for at in _settled_by(features, clue)]
    # Smoothing takes time that only someone who is following the key gets back.
    is_key = not clues or any(clue.asked for clue in clues)
    traits = _best_trait(features, candidates, ease, settled, visitor, SHORTLIST if is_key else 1)
    return _worthiest([*traits, *_best_bounds(features, candidates, ease, clues, visitor)], least)


def next_choice(
    features: Features,
    probabilities: np.ndarray,
    clues: Sequence[Clue],
    skipped: Collection[int] = (),
    unsure: Collection[Trait] = (),
    rates: ErrorRates = DEFAULT_RATES,
    least: float = WORTHLESS,
) -> Choice | None:
    """Never of a skipped facet, nor of one in which the visitor has already named a value."""
    if (candidates := likely_candidates(probabilities)) is None:
        return None
    ease, visitor = _ease(features, candidates, clues, skipped, unsure), rates.careless_visitor
    traits = [clue for clue in clues if isinstance(clue, Trait)]
    ease[[trait.facet for trait in traits if not trait.absent]] = 0
    choices = _best_pick(features, candidates, ease, [at for trait in traits for at in trait.features], visitor)
    for worth, below in _best_bounds(features, candidates, ease, clues, visitor):
        choices.append((worth, Choice(below.facet, [below, replace(below, low=below.high, high=math.inf)])))
    return _worthiest(choices, least)


def _ease(
    features: Features,
    candidates: Candidates,
    clues: Sequence[Clue],
    skipped: Collection[int],
    unsure: Collection[Trait],
) -> np.ndarray:
    ease = features.ease.copy()
    ease[inapplicable(features, candidates, clues)] = 0
    for trait in unsure:
        ease[trait.facet] *= UNSURE_EASE
    stated = (clue.facet for clue in clues if isinstance(clue, Measure) and (clue.is_bounded or not clue.asked))
    ease[[*skipped, *stated]] = 0
    return ease


def _settled_by(features: Features, trait: Trait) -> Sequence[int]:
    """Where every entity has one of two values, as yes or no, a question about the other is the same question."""
    values = features.of_facet(trait.facet)
    is_binary = len(values) == 2 and features.postings.sizes[values].sum() == features.known.sizes[trait.facet]
    return values if is_binary else trait.features


def _worthiest(questions: list[tuple[float, Question]], least: float) -> Question | None:
    worth, question = max(questions, key=lambda option: option[0], default=(0.0, None))
    return question if worth > least else None


def _best_trait(
    features: Features, candidates: Candidates, ease: np.ndarray, settled: list[int], visitor: Visitor, tried: int
) -> list[tuple[float, Clue]]:
    held = Held.of(features, candidates)
    if not len(held.options):
        return []
    facets, known = features.facet[held.options], held.known(features)
    # Expected information gain, H(reply) - H(reply | entity). An entity with no value for the facet replies as the
    # others do, which says nothing about it.
    certain = _reply_entropy(np.zeros(1), visitor)
    doubt = held.summed(_reply_entropy(held.shares, visitor) - certain) if features.has_shares.any() else 0
    gain = known[facets] * (_reply_entropy(held.summed(held.shares) / known[facets], visitor) - certain) - doubt
    worth = ease[facets] * features.listed[held.options] * gain
    worth[contains(np.sort(settled), held.options)] = 0
    shortlist = best(worth, tried)
    if not len(shortlist := shortlist[worth[shortlist] > WORTHLESS]):
        return []
    at = shortlist[0]
    if len(shortlist) > 1:
        at = shortlist[
            (ease[facets[shortlist]] * _smoothed_gain(features, candidates, held, shortlist, visitor)).argmax()
        ]
    # Numbers are not smoothed, so they compete with the worth that a feature has without it.
    return [(float(worth.max()), Trait(int(facets[at]), int(held.options[at]), asked=True))]


def _smoothed_gain(
    features: Features, candidates: Candidates, held: Held, shortlist: np.ndarray, visitor: Visitor
) -> np.ndarray:
    """The gain again, now that a reply is doubtful where a candidate's record differs from those of its like."""
    wanted = held.options[shortlist]
    facets, row = np.unique(features.facet[wanted], return_inverse=True)
    smoothing = visitor.smoothing(features)[facets][row, None]
    expected = features.resemblance.expected(wanted, candidates.entities)
    seen = (1 - smoothing) * held.table(shortlist, len(candidates.entities)) + smoothing * expected
    is_known = np.array([contains(features.known[facet], candidates.entities) for facet in facets.tolist()])
    weights = is_known[row] * candidates.weights
    known = weights.sum(axis=1)
    unconditional = known * _reply_entropy((seen * weights).sum(axis=1) / known, visitor)
    return np.asarray(unconditional - (_reply_entropy(seen, visitor) * weights).sum(axis=1))


def _best_pick(
    features: Features, candidates: Candidates, ease: np.ndarray, denied: list[int], visitor: Visitor
) -> list[tuple[float, Choice]]:
    held = Held.of(features, candidates, stated=True)
    if not len(held.options):
        return []
    facets, known = features.facet[held.options], held.known(features)
    record = np.cumsum(firsts(held.which, facets[held.option])) - 1  # one entity's values in one facet
    seen = held.shares / np.bincount(record, held.shares)[record]
    picked = held.summed(seen) / known[facets]
    # Only the values that fit on the list count.
    order = np.lexsort((-picked, facets))
    is_shown = np.zeros(len(order), bool)
    is_shown[order] = ranks_in_runs(facets[order]) < MAX_OPTIONS
    counts = features.offered_counts[facets].clip(2, MAX_OPTIONS)

    def entropy(chance: np.ndarray, options: np.ndarray) -> np.ndarray:
        """One option's part of it, beyond what guessing alone gives."""
        return np.asarray(entr(visitor.says(chance, options)) - entr(visitor.guessing / options))

    # The mutual information of the pick and the entity, as a sum over the options.
    gain = known[facets] * entropy(picked, counts) - held.summed(entropy(seen, counts[held.option]))
    worth = ease * np.bincount(facets, gain * is_shown, len(ease))
    facet = int(worth.argmax())
    likeliest = held.options[order[facets[order] == facet]].tolist()
    shown = [at for at in dict.fromkeys([*likeliest, *features.commonest(facet, MAX_OPTIONS)]) if at not in denied]
    options: list[Clue] = [Trait(facet, feature, asked=True, picked=True) for feature in shown[:MAX_OPTIONS]]
    return [(float(worth[facet]), Choice(facet, options))] if options else []


def _best_bounds(
    features: Features, candidates: Candidates, ease: np.ndarray, clues: Sequence[Clue], visitor: Visitor
) -> list[tuple[float, Measure]]:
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
    conditional_entropy = (_reply_entropy(below, visitor) * weights[:, None]).sum(axis=2)
    gain = _reply_entropy((below * weights[:, None]).sum(axis=2), visitor) - conditional_entropy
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


def _reply_entropy(seen: np.ndarray, visitor: Visitor) -> np.ndarray:
    """Binary entropy, in nats."""
    probability = visitor.says(seen)
    return entr(probability) + entr(1 - probability)
