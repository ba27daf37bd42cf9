"""The examples that every model here learns from, and their division into folds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kxsite.engine.text.words import content_words, stems


class TooLittleDataError(Exception):
    """The message is for the curator."""


@dataclass(frozen=True)
class Pair:
    query: str
    entity: int
    relevant: bool


def query_key(query: str) -> str:
    """The same for two wordings that differ only in case, order, endings and stop words."""
    return " ".join(sorted(set(stems(content_words(query)))))


def by_query(pairs: Sequence[Pair]) -> np.ndarray:
    """A group number for each pair, such that no two groups share a query."""
    keys = {query: query_key(query) for query in {pair.query for pair in pairs}}
    return np.unique([keys[pair.query] for pair in pairs], return_inverse=True)[1]


def by_query_and_entity(pairs: Sequence[Pair]) -> np.ndarray:
    """A group number for each pair, such that no two groups share a query or an entity."""
    queries = by_query(pairs)
    entities = len(pairs) + np.unique([pair.entity for pair in pairs], return_inverse=True)[1]
    links = sparse.coo_array((np.ones(len(pairs)), (queries, entities)), shape=(2 * len(pairs),) * 2)
    return connected_components(links, directed=False)[1][queries]


def folds(groups: np.ndarray, count: int) -> np.ndarray:
    """Each pair's fold. Groups stay whole and are dealt out in a fixed random order."""
    numbers, places = np.unique(groups, return_inverse=True)
    return np.random.default_rng(0).permutation(len(numbers))[places] % count
