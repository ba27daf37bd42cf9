"""Facets that depend on others: the colour of the wings is asked only of something that has wings."""

from collections.abc import Sequence

import numpy as np

from kxsite.engine.arrays import contains
from rdfsearch.engine.features.clues import Clue, Trait, either, having
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.ranking.candidates import Candidates

ASSUMED = 0.9  # the probability from which a condition counts as met, although the visitor has not said so


def inapplicable(features: Features, candidates: Candidates, clues: Sequence[Clue]) -> list[int]:
    """The facets that are not to be asked about, or not yet."""
    affirmed = {each for clue in clues if isinstance(clue, Trait) and not clue.absent for each in clue.features}
    denied = {each for clue in clues if isinstance(clue, Trait) and clue.absent for each in clue.features}

    def is_met(condition: Trait) -> bool:
        if said := affirmed.intersection(features.of_facet(condition.facet)):
            return not said.isdisjoint(condition.features)
        if denied.issuperset(condition.features):
            return False
        known = candidates.weights @ contains(features.known[condition.facet], candidates.entities)
        return bool(candidates.weights @ contains(having(features, condition), candidates.entities) >= ASSUMED * known)

    dependent = np.flatnonzero(features.conditions.sizes).tolist()
    return [facet for facet in dependent if not all(map(is_met, conditions(features, facet)))]


def conditions(features: Features, facet: int) -> list[Trait]:
    """All of which must hold for the facet to apply."""
    by_facet: dict[int, list[Trait]] = {}
    for feature in features.conditions[facet].tolist():
        controlling = int(features.facet[feature])
        by_facet.setdefault(controlling, []).append(Trait(controlling, feature))
    return list(map(either, by_facet.values()))
