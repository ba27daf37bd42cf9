"""Descriptions to test on: a set number of features, of which a set number are false."""

from collections.abc import Sequence

import numpy as np

from rdfsearch.engine.classifiers.simulation import SimulatedQuery
from rdfsearch.engine.features.clues import Clue, Measure, Trait, having
from rdfsearch.engine.features.matrix import Features

NUMBER_NOISE = 0.1
ATTEMPTS = 200  # at finding false features, of which a dataset of near duplicates has few


def descriptions(
    features: Features, stated: int, wrong: int, count: int, seed: int, stubs: Sequence[int] = ()
) -> list[SimulatedQuery]:
    """Up to `count`, of entities with at least `stated` features. A seed describes the same ones for any `wrong`."""
    eligible = np.setdiff1d(np.flatnonzero(features.detail >= stated), np.array(stubs, int))  # a stub is never found
    if not len(eligible):
        return []
    random = np.random.default_rng([seed, stated])
    entities = random.choice(eligible, count).tolist()
    true_clues = [_true_clues(features, entity, random)[: stated - wrong] for entity in entities]
    described = np.flatnonzero(features.detail)
    queries = [
        SimulatedQuery(entity, true + _false_clues(features, entity, described, wrong, random), None)
        for entity, true in zip(entities, true_clues, strict=True)
    ]
    return [query for query in queries if len(query.clues) == stated]


def _true_clues(features: Features, entity: int, random: np.random.Generator) -> list[Clue]:
    """What a visitor could say of an entity, in random order, with its numbers guessed roughly."""
    held = features.stated(entity)
    held = held[features.listed[held]]
    clues: list[Clue] = [Trait(int(features.facet[feature]), feature) for feature in held.tolist()]
    for facet, numbers in features.numbers_of(entity).items():
        if features.facets[facet].askable:
            scale = features.scale(facet)
            guesses = map(scale.number, random.normal(scale.position(np.array(numbers)), NUMBER_NOISE).tolist())
            clues += [Measure(facet, guess, guess) for guess in guesses]
    return [clues[at] for at in random.permutation(len(clues))]


def _false_clues(
    features: Features, entity: int, others: np.ndarray, count: int, random: np.random.Generator
) -> list[Clue]:
    """Things that are true of other entities and not recorded of this one."""
    found: list[Clue] = []
    for _ in range(ATTEMPTS):
        if len(found) == count:
            break
        clue = _true_clues(features, int(random.choice(others)), random)[0]
        if clue not in found and entity not in having(features, clue):
            found.append(clue)
    return found
