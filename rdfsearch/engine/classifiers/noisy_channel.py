"""The noisy-channel model: a visitor draws each clue from the entity's own features or, by mistake, from anyone's.

A clue's likelihood is a mixture of the two, as in query likelihood with Jelinek-Mercer smoothing. The API and the
stored reports call this model "witness".
"""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np
import scipy  # its parts load on first use, which a small change may never come to
from scipy import sparse

from kxsite.engine.arrays import best, contains, firsts
from rdfsearch.engine.classifiers.simulation import SimulatedQuery
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.features.matrix import Features

NUMBER_NOISE = 0.125  # the width of Student's t with 15 degrees of freedom, on a facet's scale
OUTLIER_WEIGHT = 0.008  # of a heavier tail beneath it: a number that is several times out still says something
RANGE_BLUR = 0.04
FAR = 1e4  # keeps an open range's end, and its square, finite
OFF_TOPIC = 0.2  # how readily a visitor turns to a facet that they have not spoken of
UNRECORDED = 2.0  # things that could be said of an entity beyond its record
SIBLING_SHARE = 0.3  # of mistakes, those that are any value of the facet, however rare
# Fitting weighs the described entity against the likeliest others and a random few.
HARD_NEGATIVES, RANDOM_NEGATIVES = 60, 30
_NO_SUPPORT, _KNOWN_OR_NOT = np.zeros(2), np.array([True, False])

MentionRate = Callable[[np.ndarray], np.ndarray]  # of the given entities


@dataclass
class Evidence:
    """One clue against the data, before any fitted rate is applied."""

    entities: np.ndarray  # those that it may be true of
    support: np.ndarray  # for each of them: how much likelier it is than chance to prompt the clue; if denied, the fit
    prevalence: float  # among the entities with a value for the facet


@dataclass
class NoisyChannel:
    name: ClassVar[str] = "witness"

    error: float = 0.15  # the probability that a clue is a mistake
    unknown: float = 0.05  # what is left of a clue's support where the record has no value for its facet
    denial_error: float = 0.1
    inverse_temperature: float = 1.0

    def log_odds(self, features: Features, clues: Sequence[Clue]) -> np.ndarray:
        total = np.zeros(features.entity_count, np.float32)
        for clue, found in zip(clues, weigh(features, clues), strict=True):
            self._add(total, features, clue, found)
        return total

    def _add(self, total: np.ndarray, features: Features, clue: Clue, found: Evidence) -> None:
        """Scores are relative to an entity with no value for the facet, so that only the others need touching."""
        against, unknown = self._log_likelihood(_NO_SUPPORT, _KNOWN_OR_NOT, clue.absent, found.prevalence).tolist()
        support = self._log_likelihood(found.support, True, clue.absent, found.prevalence)
        known = features.known[clue.facet]
        if len(found.entities) == len(known):
            np.add.at(total, known, support - np.float32(unknown))
        else:
            np.add.at(total, known, np.full(len(known), against - unknown, np.float32))
            np.add.at(total, found.entities, support - np.float32(against))

    def _log_likelihood(
        self, support: np.ndarray, known: np.ndarray | bool, absent: bool, prevalence: np.ndarray | float
    ) -> np.ndarray:
        if absent:
            lacking = (
                1 - support if known is True else np.where(known, 1 - support, (1 - prevalence) * self.unknown**0.5)
            )
            return self.inverse_temperature * np.log(self.denial_error + (1 - self.denial_error) * lacking)
        fit = support if known is True else np.where(known, support, self.unknown)
        return self.inverse_temperature * np.log(self.error + (1 - self.error) * fit)

    @classmethod
    def fit(cls, features: Features, queries: Sequence[SimulatedQuery]) -> "NoisyChannel":
        from scipy.optimize import minimize

        if not queries:
            return cls()
        table = _FittingTable(features, queries, cls())
        start = cls()._unconstrained()

        def loss(unconstrained: np.ndarray) -> float:
            # An L2 penalty toward the defaults settles the rates that a small or uniform dataset says nothing about.
            return table.loss(cls._of(unconstrained)) + float(np.sum((unconstrained - start) ** 2)) / len(queries)

        return cls._of(minimize(loss, start, method="L-BFGS-B", options={"maxiter": 20, "ftol": 1e-6}).x)

    def _unconstrained(self) -> np.ndarray:
        """The rates as logits and the inverse temperature as a logarithm, so that the optimiser needs no bounds."""
        return np.append(scipy.special.logit(astuple(self)[:3]), np.log(self.inverse_temperature))

    @classmethod
    def _of(cls, unconstrained: np.ndarray) -> "NoisyChannel":
        error, unknown, denial_error = scipy.special.expit(unconstrained[:3]).tolist()
        return cls(error, unknown, denial_error, float(np.exp(unconstrained[3])))


def weigh(features: Features, clues: Sequence[Clue]) -> list[Evidence]:
    if not clues:
        return []
    mention_rate = _mention_rate(features, [clue for clue in clues if not clue.absent])
    return [_evidence(features, clue, mention_rate) for clue in clues]


def _mention_rate(features: Features, clues: Sequence[Clue]) -> MentionRate:
    """How likely a visitor is to mention any one of an entity's features: the fewer it has, the likelier.

    Someone who speaks of habitats chooses among habitats. Someone who measures has the thing at hand, and may say
    anything of it.
    """
    already_said = (len(clues) - 1) / 2

    def rate(choices: np.ndarray) -> np.ndarray:
        return 1 / (np.maximum(choices - already_said, already_said) + UNRECORDED)

    if any(isinstance(clue, Measure) for clue in clues):
        return rate(features.detail).take  # of all at once, since each number is weighed against most entities
    choices = OFF_TOPIC * features.detail
    for facet in {clue.facet for clue in clues}:
        np.add.at(choices, features.known[facet], (1 - OFF_TOPIC) * features.known.values_of(facet))
    return lambda entities: rate(choices.take(entities))


def _evidence(features: Features, clue: Clue, mention_rate: MentionRate) -> Evidence:
    entities, fit = _fit(features, clue)
    known = features.known[clue.facet]
    prevalence = float(fit.sum()) / len(known)
    if clue.absent:
        return Evidence(entities, fit, prevalence)
    rates = mention_rate(entities)
    mention = fit * rates
    if isinstance(clue, Trait):
        siblings = features.of_facet(clue.facet)
        held = int(features.postings.offsets[siblings.stop] - features.postings.offsets[siblings.start])
        typical = held / len(siblings) / len(entities)
        background = float(mention.sum()) * (1 - SIBLING_SHARE + SIBLING_SHARE * typical)
    else:
        background = float(mention.sum()) + 0.1 * float(rates[0])  # a number far from all is no evidence
    return Evidence(entities, mention * np.float32(len(known) / background), prevalence)


def _fit(features: Features, clue: Clue) -> tuple[np.ndarray, np.ndarray]:
    """The entities that a clue may be true of, and how well it fits each, up to 1."""
    if isinstance(clue, Trait):
        return features.postings[clue.feature], features.shares_of(clue.feature)
    entities, fit = features.numbers[clue.facet], _nearness(features, clue)
    if len(entities) == len(features.known[clue.facet]):
        return entities, fit
    starts = np.flatnonzero(firsts(entities))
    return entities[starts], np.maximum.reduceat(fit, starts)


def _nearness(features: Features, clue: Measure) -> np.ndarray:
    scale, positions = features.scale(clue.facet), features.positions_of(clue.facet)
    low, high = (min(max(scale.position_of(bound), -FAR), FAR) for bound in (clue.low, clue.high))
    positions = features.nearest(clue.facet, positions, low)
    squared = np.square(positions - (low if clue.is_estimate else positions.clip(low, high)))
    width = NUMBER_NOISE if clue.is_estimate else RANGE_BLUR
    # Student's t kernel, (1 + d²/15w²)^-8 by squaring three times, mixed with a wider one for outliers.
    core = np.square(np.square(np.square(1 / (1 + squared / (15 * width**2)))))
    return (1 - OUTLIER_WEIGHT) * core + OUTLIER_WEIGHT / np.square(1 + squared)


class _FittingTable:
    """Queries laid out as clue × candidate tables, so that trying other rates costs one pass over them."""

    def __init__(self, features: Features, queries: Sequence[SimulatedQuery], model: NoisyChannel) -> None:
        random = np.random.default_rng(0)
        count = features.entity_count
        rows, owners = [], []
        for number, query in enumerate(queries):
            found = weigh(features, query.clues)
            scores = np.zeros(count, np.float32)
            for clue, evidence in zip(query.clues, found, strict=True):
                model._add(scores, features, clue, evidence)
            candidates = self._candidates(scores, query.entity, random)
            for clue, evidence in zip(query.clues, found, strict=True):
                support = _looked_up(evidence.entities, evidence.support, candidates)
                known = contains(features.known[clue.facet], candidates)
                known[0] &= clue.facet != query.gap
                rows.append((support.astype(float), known, clue.absent, evidence.prevalence))
                owners.append(number)
        support, known, absent, prevalence = map(np.array, zip(*rows, strict=True))
        # Query × clue. A product with it adds up the rows of each query's clues.
        by_query = sparse.csc_array((np.ones(len(owners)), (owners, np.arange(len(owners)))))
        self.denials = by_query[:, absent], support[absent], known[absent], prevalence[absent, None]
        affirmed = by_query[:, ~absent].tocsr()
        self.unknowns = affirmed @ ~known[~absent]
        # Most of the table, and it depends on one rate alone. A support of 1 adds nothing.
        fit = np.where(known, support, 1)[~absent]
        self.recorded = lru_cache(2)(lambda error: affirmed @ NoisyChannel(error)._log_likelihood(fit, True, False, 0))
        self.multiplicity = np.ones(support.shape[1])
        self.multiplicity[HARD_NEGATIVES + 1 :] = max(count - HARD_NEGATIVES - 1, 0) / RANDOM_NEGATIVES

    @staticmethod
    def _candidates(scores: np.ndarray, entity: int, random: np.random.Generator) -> np.ndarray:
        scores[entity] = np.inf
        leaders = best(scores, HARD_NEGATIVES + 1)
        if len(scores) == len(leaders):
            return leaders
        # Uniform over the entities that are not leaders: each draw is shifted past the leaders at or below it.
        draws = random.integers(len(scores) - len(leaders), size=RANDOM_NEGATIVES)
        return np.concatenate(
            [leaders, draws + np.searchsorted(np.sort(leaders) - np.arange(len(leaders)), draws, "right")]
        )

    def loss(self, model: NoisyChannel) -> float:
        """Sampled softmax cross-entropy. The random negatives are weighted up to stand for all the other entities."""
        by_query, support, known, prevalence = self.denials
        scores = by_query @ model._log_likelihood(support, known, True, prevalence)
        scores += self.unknowns * model._log_likelihood(_NO_SUPPORT[:1], False, False, 0)
        scores += model.inverse_temperature * self.recorded(model.error)
        highest = scores.max(axis=1)
        odds = np.exp(scores - highest[:, None]) @ self.multiplicity
        return float(np.mean(np.log(odds) + highest - scores[:, 0]))


def _looked_up(entities: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    at = np.minimum(np.searchsorted(entities, wanted.astype(entities.dtype)), len(entities) - 1)
    return values[at] * (entities[at] == wanted)
