"""The default method: average linkage, and then a chance for each item to move to a cluster that suits it better."""

import numpy as np

from mediaretrieval.clustering.identity import NONE
from mediaretrieval.clustering.linkage import group_means, link, nearest_of

ROUNDS = 2
SMALLEST_TO_ATTRACT = 3


def place(vectors: np.ndarray, threshold: float, labels: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Place the free items. The clusters so far are numbered from 0 without gaps, and keep numbers and members."""
    # Centred similarities run lower than the published ones. Squaring gives a threshold a like effect in both methods.
    bar = threshold**2
    fixed = int(labels.max(initial=NONE)) + 1
    waiting = np.flatnonzero(free & vectors.any(axis=1))
    labels = link(vectors, bar, labels, waiting)
    for _ in range(ROUNDS):
        labels[waiting] = _preferred(vectors, bar, labels, waiting)
    sizes = np.bincount(labels - NONE)[labels - NONE]
    return np.where((sizes == 1) & (labels >= fixed), NONE, labels)


def _preferred(vectors: np.ndarray, bar: float, labels: np.ndarray, movers: np.ndarray) -> np.ndarray:
    """Linkage never takes back an early merge, and strands outliers in groups of one or two. This mends both."""
    means, sizes = group_means(vectors, labels)
    large = np.flatnonzero(sizes >= SMALLEST_TO_ATTRACT)
    if not len(large):
        return labels[movers]
    directions = means[large] / np.maximum(np.linalg.norm(means[large], axis=1, keepdims=True), 1e-9)
    nearest, similarity = nearest_of(vectors, movers, directions)
    # Two items that are more like each other than like any cluster stay a pair.
    pairs = np.flatnonzero(sizes[labels[movers]] == 2)
    own = np.einsum("ij,ij->i", vectors[movers[pairs]], means[labels[movers[pairs]]])
    to_partner = 2 * own - np.square(vectors[movers[pairs]]).sum(axis=1)
    similarity[pairs[to_partner > similarity[pairs]]] = -np.inf
    return np.where(similarity > bar, large[nearest], labels[movers])
