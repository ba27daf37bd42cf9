"""Clustering a library afresh, and placing new items among the clusters that it has."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from mediaretrieval.clustering import likeness, published
from mediaretrieval.clustering.identity import NONE, Previous, continued
from mediaretrieval.clustering.items import Items
from mediaretrieval.clustering.names import names
from mediaretrieval.clustering.placing import place

PUBLISHED = "published"


@dataclass(frozen=True)
class Group:
    id: int | None  # of the earlier cluster that this one continues
    members: list[int]  # item ids
    name: str  # empty if no member has a word
    cover: int  # the id of the most typical member


def cluster(items: Items, method: str, threshold: float, previous: Previous) -> list[Group]:
    """Every cluster, largest first. An item that is like no other may be in none."""
    vectors = likeness.vectors(items)
    nowhere = np.full(len(items.entries), NONE)
    found = _placed(items, vectors, method, threshold, nowhere, np.ones(len(nowhere), bool))
    return _groups(items, vectors, continued(items.ids, found, previous), previous)


def join(items: Items, method: str, threshold: float, previous: Previous, new: Collection[int]) -> list[Group]:
    """Every cluster, once the items in `new` are placed. No other item leaves its cluster."""
    vectors = likeness.vectors(items)
    free = np.isin(items.ids, list(new)) & ~np.isin(items.ids, list(previous.pinned))
    before = np.where(free, NONE, previous.labels(items.ids))
    ids = np.unique(before[before != NONE])
    numbers = np.where(before == NONE, NONE, np.searchsorted(ids, before))
    found = _placed(items, vectors, method, threshold, numbers, free)
    ids = np.concatenate([ids, previous.unused + np.arange(len(found))])
    labels = np.where(found == NONE, NONE, ids[found])
    return _groups(items, vectors, np.where(np.isin(items.ids, list(previous.pinned)), before, labels), previous)


def _placed(
    items: Items, vectors: np.ndarray, method: str, threshold: float, labels: np.ndarray, free: np.ndarray
) -> np.ndarray:
    if method == PUBLISHED:
        return published.lead(items, threshold, labels, free)
    return place(vectors, threshold, labels, free)


def _groups(items: Items, vectors: np.ndarray, labels: np.ndarray, previous: Previous) -> list[Group]:
    order = np.argsort(labels, kind="stable")
    runs = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    clusters = sorted((run for run in runs if len(run) and labels[run[0]] != NONE), key=len, reverse=True)
    ids, unused = np.array(items.ids), previous.unused
    return [
        Group(
            id=int(labels[members[0]]) if labels[members[0]] < unused else None,
            members=ids[members].tolist(),
            name=name,
            cover=int(ids[members[np.argmax(vectors[members] @ vectors[members].mean(axis=0))]]),
        )
        for members, name in zip(clusters, names(items, clusters), strict=True)
    ]
