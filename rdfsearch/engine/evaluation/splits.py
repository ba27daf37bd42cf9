"""Which rows to test on. Every entity keeps a row to train on, so one with a single row is never tested."""

import numpy as np

from kxsite.engine.arrays import expand_ranges

TEST_SHARE = 0.2
FOLDS = 5


def holdout(entities: np.ndarray, repeat: int) -> np.ndarray:
    """A fifth of each entity's rows, and at least one."""
    order, place, rows = _shuffled(entities, repeat)
    return np.sort(order[(place < np.maximum(1, np.round(TEST_SHARE * rows))) & (rows > 1)])


def fold(entities: np.ndarray, number: int) -> np.ndarray:
    """Each entity's rows are dealt to the folds in turn."""
    order, _, rows = _shuffled(entities, seed=0)
    return np.sort(order[rows > 1][number::FOLDS])


def _shuffled(entities: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows by entity and else at random; each one's place among its entity's; and how many those are."""
    order = np.lexsort((np.random.default_rng(seed).random(len(entities)), entities))
    counts = np.bincount(entities)
    owner, place = expand_ranges(np.zeros_like(counts), counts)
    return order, place, counts[owner]
