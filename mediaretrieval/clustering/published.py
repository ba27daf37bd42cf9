"""SANB as published: the first free item leads a cluster, and takes every free item that is like enough."""

from itertools import count

import numpy as np

from kxsite.language.hierarchy import Hierarchy
from mediaretrieval.clustering.identity import NONE
from mediaretrieval.clustering.items import Items


class Semsim:
    """The mean of the descriptions' and the tags' similarity. A field that either item lacks does not count."""

    def __init__(self, items: Items) -> None:
        self.wordnet = items.wordnet
        self.fields = [Hierarchy.of(items.wordnet, terms) for terms in (items.descriptions, items.tags)]
        self.filled = np.array([field.terms.held.sizes > 0 for field in self.fields])

    def to_all(self, item: int) -> np.ndarray:
        total = np.zeros(self.filled.shape[1], np.float32)
        for field in self.fields:
            total += field.semsim(self.wordnet, [field.terms.names[term] for term in field.terms.held[item]])
        return total / np.maximum(self.filled[self.filled[:, item]].sum(axis=0), 1)


def lead(items: Items, threshold: float, labels: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Place the free items, offering them first to the leader of each cluster so far: its oldest member."""
    semsim = Semsim(items)
    labels = labels.copy()
    free = free & semsim.filled.any(axis=0)

    def gather(leader: int) -> None:
        if free.any():
            taken = free & (semsim.to_all(leader) > threshold)
            labels[taken], free[taken] = labels[leader], False

    known, oldest = np.unique(labels, return_index=True)
    for leader in np.sort(oldest[known != NONE]):
        gather(leader)
    unused = count(labels.max(initial=NONE) + 1)
    for leader in np.flatnonzero(free).tolist():
        if free[leader]:
            labels[leader], free[leader] = next(unused), False
            gather(leader)
    return labels
