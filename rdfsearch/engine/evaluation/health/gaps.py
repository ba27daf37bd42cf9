"""Which missing values would do most to tell entities apart."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import best, firsts
from rdfsearch.engine.evaluation.descriptions import NUMBER_NOISE
from rdfsearch.engine.evaluation.health.lookalikes import fingerprints
from rdfsearch.engine.features.matrix import Features

FACETS_WEIGHED = 60  # the most useful ones
EXAMPLES = 6
RARE = 0.2  # facets with less coverage come after all others
PRIOR_PAIRS = 5  # how many pairs of similar entities the rate among all entities counts for
# A facet does not apply to a kind of entity, as gestation does not to birds, if this many of that kind would have a
# value by chance, and under this share of that number do.
MIN_EXPECTED, STRAY_SHARE = 8, 0.05


@dataclass
class Gap:
    facet: int
    separation: float  # the probability that two otherwise similar entities differ in it
    missing: int  # entities that have no value, though others of their kind do
    confused: int  # those of them that cannot be told from another
    bits: float  # what filling those in would add to telling them apart
    coverage: float  # the share that have a value, of the entities that the facet applies to
    examples: list[int]  # the entities to begin with

    @property
    def worth(self) -> tuple[bool, float, float]:
        """What is seldom recorded is hard to find out, for the curator and for a visitor."""
        return self.coverage >= RARE, self.bits * self.coverage, self.missing * self.separation * self.coverage


def gaps(features: Features, among: np.ndarray, groups: list[np.ndarray]) -> tuple[list[Gap], list[int | None]]:
    """The gaps within a mask, the most worth filling first, and for each group the facet that would best split it."""
    group_size = np.ones(features.entity_count)
    for group in groups:
        group_size[group] = len(group)
    members = np.concatenate([np.empty(0, np.intp), *groups])
    group_of_member = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    found = []
    promise: list[np.ndarray] = [np.zeros(len(groups))]  # of no facet, and then of each gap's, for each group
    for facet in [at for at, about in enumerate(features.facets) if about.askable][:FACETS_WEIGHED]:
        is_missing = among & _is_missing(features, facet)
        if not is_missing.any() or not (separation := _separation(features, facet)):
            continue
        # Of a group of n, an entity would be left with about (n - 1)(1 - separation) others.
        bits = is_missing * np.log2(group_size / (1 + (group_size - 1) * (1 - separation)))
        entities = np.flatnonzero(is_missing)
        urgency = np.where(bits[entities] > 0, bits[entities], -features.detail[entities])
        confused = int(np.sum(group_size[entities] > 1))
        examples = entities[best(urgency, EXAMPLES)].tolist()
        coverage = 1 - len(entities) / (len(entities) + len(features.known[facet]))
        found.append(Gap(facet, separation, len(entities), confused, float(bits.sum()), coverage, examples))
        promise.append(separation * coverage * (np.bincount(group_of_member, is_missing[members], len(groups)) > 1))
    facets = [None, *(gap.facet for gap in found)]
    found.sort(key=lambda gap: gap.worth, reverse=True)
    return found, [facets[at] for at in np.argmax(promise, axis=0).tolist()]


def _is_missing(features: Features, facet: int) -> np.ndarray:
    known = features.known[facet]
    with_value = np.bincount(features.traits.columns[features.traits.gather(known)[1]], minlength=len(features.facet))
    expected = features.postings.sizes * len(known) / features.entity_count
    excluding = np.flatnonzero((expected >= MIN_EXPECTED) & (with_value < STRAY_SHARE * expected))
    is_missing = np.ones(features.entity_count, bool)
    is_missing[known] = False
    is_missing[features.postings.columns[features.postings.gather(excluding)[1]]] = False
    return is_missing


def _separation(features: Features, facet: int) -> float:
    """Measured on pairs that share all their other features: a genus says little between two species of one."""
    entities = np.random.default_rng(0).permutation(features.known[facet])
    if len(entities) < 2:
        return 0.0
    is_own = features.facet == facet
    if features.facets[facet].scale:
        values = features.positions_of(facet)[np.searchsorted(features.numbers[facet], entities)]
    else:
        values = np.unique(fingerprints(features, features.listed & is_own)[entities], return_inverse=True)[1]
    others = fingerprints(features, features.listed & ~is_own)[entities]
    order = np.argsort(others, kind="stable")
    among_all = np.mean(np.abs(np.diff(values)) > NUMBER_NOISE)
    among_similar = (np.abs(np.diff(values[order])) > NUMBER_NOISE)[~firsts(others[order])[1:]]
    # A Bayesian average: the rate among similar pairs, shrunk toward that among all.
    return float((among_similar.sum() + PRIOR_PAIRS * among_all) / (len(among_similar) + PRIOR_PAIRS))
