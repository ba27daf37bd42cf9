"""Entities that no description tells apart: the same offered features, and numbers within a rough guess."""

from collections.abc import Callable, Iterator

import numpy as np
import scipy  # its parts load on first use, which a web process may never come to

from kxsite.engine.arrays import Rows, expand_ranges, firsts
from rdfsearch.engine.evaluation.descriptions import NUMBER_NOISE
from rdfsearch.engine.features.matrix import Features

FREE = -1
FEW = 32  # comparing every pair of so few points is quicker than a tree


def lookalikes(features: Features, among: np.ndarray) -> list[np.ndarray]:
    """Groups of two or more within a mask, the largest first. Entities of which nothing can be said are in none."""
    numbers = _askable_numbers(features)
    # Entities with equal sums have as many numbers for each facet, so their numbers line up.
    sums = fingerprints(features, features.listed)
    np.add.at(sums, numbers.cell_rows(), _tokens(len(features.facets), 1)[numbers.columns])
    described = np.flatnonzero(among & (features.detail > 0))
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
    """A Zobrist-style hash of each entity's set of counted features: the 64-bit sum of a random number for each."""
    tokens = _tokens(len(counted), 0) * counted
    running = np.concatenate([np.zeros(1, np.uint64), np.cumsum(tokens[features.traits.columns])])
    return np.diff(running[features.traits.offsets])


def _tokens(count: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(2**64, size=count, dtype=np.uint64)


def _askable_numbers(features: Features) -> Rows:
    """entity → facets, with a position for each of its numbers."""
    facets = features.numbers.cell_rows()
    kept = np.array([facet.askable for facet in features.facets], bool)[facets]
    return Rows.of(features.entity_count, features.numbers.columns[kept], facets[kept], features.positions[kept])


def _near_in_numbers(entities: np.ndarray, numbers: Rows) -> Iterator[np.ndarray]:
    """An entity takes all that are near it and free; one that is left over joins a neighbour's group.

    Chaining near pairs any further would join a shrew to an elephant.
    """
    cells = expand_ranges(numbers.offsets[entities], numbers.offsets[entities + 1])[1]
    if not len(cells):
        yield entities
        return
    points = numbers.values[cells].reshape(len(entities), -1)
    near_to = _neighbours(points)
    leader = np.full(len(entities), FREE)
    for at in range(len(entities)):
        if leader[at] == FREE:
            near = near_to(at)
            free = near[leader[near] == FREE]
            leader[free] = at if len(free) > 1 else leader[near].max()
    groups: dict[int, list[int]] = {}
    for entity, at in zip(entities.tolist(), leader.tolist(), strict=True):
        groups.setdefault(at, []).append(entity)
    yield from (np.array(group) for at, group in groups.items() if at != FREE)


def _neighbours(points: np.ndarray) -> Callable[[int], np.ndarray]:
    if len(points) <= FEW:
        is_near = np.abs(points[:, None] - points).max(axis=2) <= NUMBER_NOISE
        return lambda at: is_near[at].nonzero()[0]
    tree = scipy.spatial.KDTree(points)
    return lambda at: np.array(tree.query_ball_point(points[at], NUMBER_NOISE, p=np.inf))
