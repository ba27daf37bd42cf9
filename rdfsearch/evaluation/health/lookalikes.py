"""Entities that no description tells apart: the same offered features, and numbers within a rough guess."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from kxsite.files.arrays import Rows, firsts, spread
from rdfsearch.evaluation.descriptions import NUMBER_NOISE
from rdfsearch.features.matrix import Features


def lookalikes(features: Features) -> list[np.ndarray]:
    """Groups of two or more, the largest first. Entities of which nothing can be said are in none."""
    numbers = _askable_numbers(features)
    # Entities with equal sums have as many numbers for each facet, so their numbers line up.
    sums = fingerprints(features, features.listed)
    np.add.at(
        sums, np.repeat(np.arange(len(numbers)), numbers.sizes), _tokens(len(features.facets), 1)[numbers.columns]
    )
    described = np.flatnonzero(features.detail)
    described = described[np.lexsort((described, sums[described]))]
    starts = np.flatnonzero(firsts(sums[described]))
    sizes = np.diff(starts, append=len(described))
    groups = [
        group
        for start, size in zip(starts[sizes > 1].tolist(), sizes[sizes > 1].tolist(), strict=True)
        for group in _near_in_numbers(described[start : start + size], numbers)
    ]
    return sorted(groups, key=lambda group: (-len(group), group[0]))


def fingerprints(features: Features, counted: np.ndarray) -> np.ndarray:
    """For each entity, a 64-bit sum that is the same for those that hold the same ones of the counted features."""
    tokens = _tokens(len(counted), 0) * counted
    running = np.concatenate([np.zeros(1, np.uint64), np.cumsum(tokens[features.traits.columns])])
    return np.diff(running[features.traits.offsets])


def _tokens(count: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(2**64, size=count, dtype=np.uint64)


def _askable_numbers(features: Features) -> Rows:
    """entity → facets, with a position for each of its numbers."""
    facets = np.repeat(np.arange(len(features.facets)), features.numbers.sizes)
    kept = np.array([facet.askable for facet in features.facets], bool)[facets]
    return Rows.of(features.entity_count, features.numbers.columns[kept], facets[kept], features.positions[kept])


def _near_in_numbers(entities: np.ndarray, numbers: Rows) -> Iterator[np.ndarray]:
    """A group's first entity is near all its others. Chaining near pairs would join a shrew to an elephant."""
    cells = spread(numbers.offsets[entities], numbers.offsets[entities + 1])[1]
    if not len(cells):
        yield entities
        return
    points = numbers.values[cells].reshape(len(entities), -1)
    tree = KDTree(points)
    is_free = np.ones(len(entities), bool)
    for first in range(len(entities)):
        if is_free[first]:
            near = np.array(tree.query_ball_point(points[first], NUMBER_NOISE, p=np.inf, return_sorted=True))
            near = near[is_free[near]]
            is_free[near] = False
            if len(near) > 1:
                yield entities[near]
