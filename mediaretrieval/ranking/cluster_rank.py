"""Cluster rank: an item's place depends on how well its whole cluster matches. Only allowed members have a say."""

import numpy as np

NO_CLUSTER = -1
CLUSTER_WEIGHT = 0.25


def by_mean(scores: np.ndarray, clusters: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """The default: an item's own score, drawn towards its cluster's mean."""
    groups = _groups(clusters)
    means = np.bincount(groups, scores * allowed) / np.maximum(np.bincount(groups, allowed), 1)
    return (1 - CLUSTER_WEIGHT) * scores + CLUSTER_WEIGHT * means[groups]


def by_sum(scores: np.ndarray, clusters: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """As published: clusters in the order of their members' summed scores, and within each the members by their own."""
    groups = _groups(clusters)
    places = np.argsort(np.argsort(np.bincount(groups, scores * allowed)))
    return places[groups] + (scores - scores.min()) / (np.ptp(scores) + 1)


def _groups(clusters: np.ndarray) -> np.ndarray:
    """Number the clusters from zero. An item in none is a cluster of one."""
    return np.unique(np.where(clusters == NO_CLUSTER, -1 - np.arange(len(clusters)), clusters), return_inverse=True)[1]
