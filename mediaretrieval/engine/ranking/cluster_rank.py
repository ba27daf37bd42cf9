"""Cluster rank: an item's place depends on how well its whole cluster matches. Only allowed members have a say."""

import numpy as np

from mediaretrieval.engine.placements import NO_CLUSTER

# Company says much of whether an item is an "animal", and little of whether it is the one that a sentence describes.
WEIGHT = 0.25
WEIGHT_IF_SPECIFIC = 0.05


def by_mean(scores: np.ndarray, clusters: np.ndarray, allowed: np.ndarray, specific: bool) -> np.ndarray:
    """The default: an item's own score plus a share of the mean of its fellow members'."""
    groups = _groups(clusters)
    others = np.bincount(groups, scores * allowed)[groups] - scores * allowed
    # Dividing by the whole count takes the item as an average one, so that a single fellow cannot carry it far.
    means = others / np.maximum(np.bincount(groups, allowed), 1)[groups]
    return scores + (WEIGHT_IF_SPECIFIC if specific else WEIGHT) * means


def by_sum(scores: np.ndarray, clusters: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """As published: clusters in the order of their members' summed scores, and within each the members by their own."""
    groups = _groups(clusters)
    places = np.argsort(np.argsort(np.bincount(groups, scores * allowed)))
    return places[groups] + (scores - scores.min()) / (np.ptp(scores) + 1)


def _groups(clusters: np.ndarray) -> np.ndarray:
    """Number the clusters from zero. An item in none is a cluster of one."""
    return np.unique(np.where(clusters == NO_CLUSTER, -1 - np.arange(len(clusters)), clusters), return_inverse=True)[1]
