"""The default method: average linkage in batches, then each item reassigned to the nearest centroid, as in k-means."""

import numpy as np
from scipy import sparse

from kxsite.engine.arrays import unit_vectors
from mediaretrieval.engine.clustering.stable_ids import NONE

BATCH = 256

ROUNDS = 2
MIN_ATTRACTING_SIZE = 3


def place(vectors: np.ndarray, threshold: float, labels: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Place the free items. The clusters so far are numbered from 0 without gaps, and keep numbers and members."""
    # Centred similarities run lower than the published ones. Squaring gives a threshold a like effect in both methods.
    min_similarity = threshold**2
    fixed = int(labels.max(initial=NONE)) + 1
    waiting = np.flatnonzero(free & vectors.any(axis=1))
    labels = link(vectors, min_similarity, labels, waiting)
    for _ in range(ROUNDS):
        labels[waiting] = _reassigned(vectors, min_similarity, labels, waiting)
    sizes = np.bincount(labels - NONE)[labels - NONE]
    return np.where((sizes == 1) & (labels >= fixed), NONE, labels)


def link(vectors: np.ndarray, threshold: float, labels: np.ndarray, waiting: np.ndarray) -> np.ndarray:
    """Give a group to each waiting item. The groups in `labels` take in others, but never each other."""
    labels = labels.copy()
    means, sizes = group_means(vectors, labels)
    fixed = count = len(sizes)
    means = np.concatenate([means, np.empty((len(waiting), vectors.shape[1]), np.float32)])
    sizes = np.concatenate([sizes, np.ones(len(waiting))])
    successor = np.arange(len(sizes))
    for start in range(0, len(waiting), BATCH):
        batch = waiting[start : start + BATCH]
        nearest, similarity = nearest_of(vectors, batch, means[:count])
        near = np.unique(nearest[similarity > threshold])
        points = np.concatenate([means[near], vectors[batch]])
        weights = np.concatenate([sizes[near], np.ones(len(batch))])
        roots = _agglomerate(points, weights, threshold, int(np.sum(near < fixed)))
        # A group keeps the number of its oldest part; one made of new items alone gets the next free number.
        survivors, group = np.unique(roots, return_inverse=True)
        old = near[survivors[survivors < len(near)]]
        numbers = np.concatenate([old, count + np.arange(len(survivors) - len(old))])
        count += len(survivors) - len(old)
        means[near] = 0  # those that were absorbed attract nothing more
        means[numbers], sizes[numbers] = group_means(points, group, weights)
        successor[near], labels[batch] = numbers[group[: len(near)]], numbers[group[len(near) :]]
    labels[waiting] = _roots(successor)[labels[waiting]]
    return labels


def group_means(
    vectors: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the size of each group, by its label."""
    members = np.flatnonzero(labels != NONE)
    weights = np.ones(len(members)) if weights is None else weights[members]
    sizes = np.bincount(labels[members], weights)
    shares = (weights / sizes[labels[members]]).astype(np.float32)
    return sparse.csr_array((shares, (labels[members], members)), shape=(len(sizes), len(vectors))) @ vectors, sizes


def nearest_of(vectors: np.ndarray, rows: np.ndarray, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For some of the vectors, the most similar mean and that similarity."""
    nearest, similarity = np.zeros(len(rows), np.int64), np.full(len(rows), -np.inf, np.float32)
    for start in range(0, len(rows) if len(means) else 0, BATCH):
        block = vectors[rows[start : start + BATCH]] @ means.T
        nearest[start : start + BATCH], similarity[start : start + BATCH] = block.argmax(axis=1), block.max(axis=1)
    return nearest, similarity


def _agglomerate(points: np.ndarray, weights: np.ndarray, threshold: float, fixed: int) -> np.ndarray:
    """The first point of each point's group, by the nearest-neighbour chain.

    scipy's linkage takes neither weights nor points that must stay apart.
    """
    table = np.triu(points @ points.T)
    table += table.T  # exactly symmetric, or the chain could run in a circle
    np.fill_diagonal(table, -np.inf)
    table[:fixed, :fixed] = -np.inf  # a weighted mean with minus infinity keeps their descendants apart too
    weights, parent = weights.copy(), np.arange(len(points))
    for first in range(len(points)):
        chain = [first]
        while chain:
            last = chain[-1]
            partner = int(table[last].argmax())
            if not table[last, partner] > threshold:  # also ends at a NaN
                chain.pop()
            elif len(chain) > 1 and table[last, chain[-2]] == table[last, partner]:
                kept, gone = sorted((chain.pop(), chain.pop()))
                _merge(table, weights, kept, gone)
                parent[gone] = kept
                chain = chain or [kept]
            else:
                chain.append(partner)
    return _roots(parent)


def _merge(table: np.ndarray, weights: np.ndarray, kept: int, gone: int) -> None:
    share = float(weights[gone] / (weights[kept] + weights[gone]))
    # The Lance-Williams update for average linkage.
    mean = (1 - share) * table[kept] + share * table[gone]
    table[kept] = table[:, kept] = np.minimum(mean, np.maximum(table[kept], table[gone]))  # rounding must not raise it
    table[gone] = table[:, gone] = -np.inf
    weights[kept] += weights[gone]


def _roots(parent: np.ndarray) -> np.ndarray:
    while not np.array_equal(grandparent := parent[parent], parent):
        parent = grandparent
    return parent


def _reassigned(vectors: np.ndarray, min_similarity: float, labels: np.ndarray, movers: np.ndarray) -> np.ndarray:
    """Linkage never takes back an early merge, and strands outliers in groups of one or two. This mends both."""
    means, sizes = group_means(vectors, labels)
    large = np.flatnonzero(sizes >= MIN_ATTRACTING_SIZE)
    if not len(large):
        return labels[movers]
    directions = unit_vectors(means[large])
    nearest, similarity = nearest_of(vectors, movers, directions)
    # Two items that are more like each other than like any cluster stay a pair.
    pairs = np.flatnonzero(sizes[labels[movers]] == 2)
    own = np.einsum("ij,ij->i", vectors[movers[pairs]], means[labels[movers[pairs]]])
    to_partner = 2 * own - np.square(vectors[movers[pairs]]).sum(axis=1)
    similarity[pairs[to_partner > similarity[pairs]]] = -np.inf
    return np.where(similarity > min_similarity, large[nearest], labels[movers])
