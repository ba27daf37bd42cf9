"""Clustering a library afresh, and placing new items among the clusters that it has."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from mediaretrieval.engine.clustering.items import Items
from mediaretrieval.engine.clustering.names import names
from mediaretrieval.engine.clustering.partitions import Partition, partitions_of
from mediaretrieval.engine.clustering.stable_ids import NONE, Previous, continued


@dataclass(frozen=True)
class FoundCluster:
    id: int | None  # of the earlier cluster that this one continues
    members: list[int]  # item ids
    name: str  # empty if nothing is known of the members
    cover: int  # the id of the most typical member


def cluster(items: Items, method: str, threshold: float, previous: Previous) -> list[FoundCluster]:
    """Every cluster, largest first. An item that is like no other may be in none."""
    partitions = partitions_of(items)
    labels, free = np.full(len(items.documents), NONE), np.ones(len(items.documents), bool)
    for partition in partitions:
        labels = partition.placed(method, threshold, labels, free, unused=labels.max() + 1)
    return _groups(items, partitions, continued(items.ids, labels, previous), previous)


def join(items: Items, method: str, threshold: float, previous: Previous, new: Collection[int]) -> list[FoundCluster]:
    """Every cluster, once the items in `new` are placed. No other item leaves its cluster."""
    partitions, pinned = partitions_of(items), np.isin(items.ids, list(previous.pinned))
    free = np.isin(items.ids, list(new)) & ~pinned
    labels = before = np.where(free, NONE, previous.labels(items.ids))
    for partition in partitions:
        labels = partition.placed(method, threshold, labels, free, unused=max(previous.unused, labels.max() + 1))
    return _groups(items, partitions, np.where(pinned, before, labels), previous)


def _groups(items: Items, partitions: list[Partition], labels: np.ndarray, previous: Previous) -> list[FoundCluster]:
    order = np.argsort(labels, kind="stable")
    runs = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    clusters = sorted((run for run in runs if len(run) and labels[run[0]] != NONE), key=len, reverse=True)
    ids, unused = np.array(items.ids), previous.unused
    return [
        FoundCluster(
            int(labels[members[0]]) if labels[members[0]] < unused else None, ids[members].tolist(), name, cover
        )
        for members, (name, cover) in zip(clusters, _names_and_covers(partitions, clusters), strict=True)
    ]


def _names_and_covers(partitions: list[Partition], clusters: list[np.ndarray]) -> list[tuple[str, int]]:
    """Each cluster's name and cover. Where a curator has mixed images and pages, the commoner kind gives them."""
    leading = [max(partitions, key=lambda partition: len(partition.own(members))) for members in clusters]
    found = {}
    for partition in partitions:
        led = {number: partition.own(clusters[number]) for number, leader in enumerate(leading) if leader is partition}
        for number, name in zip(led, names(partition.items, partition.top_terms, list(led.values())), strict=True):
            found[number] = name, partition.most_typical(led[number])
    return [found[number] for number in range(len(clusters))]
