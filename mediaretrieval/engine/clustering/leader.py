"""SANB as published, which is leader clustering: the first free item takes every free item that is similar enough."""

from dataclasses import replace
from itertools import count

import numpy as np

from kxsite.engine.arrays import Rows
from kxsite.engine.text.hierarchy import Hierarchy
from mediaretrieval.engine.clustering.items import Items
from mediaretrieval.engine.clustering.stable_ids import NONE


class Semsim:
    """The mean of the descriptions' and the tags' similarity. A field that either item lacks does not count."""

    def __init__(self, items: Items) -> None:
        self.wordnet = items.wordnet
        self.fields = [Hierarchy.of(items.wordnet, terms) for terms in (items.descriptions, items.tags)]
        self.filled = np.array([field.terms.held.sizes > 0 for field in self.fields])
        self._narrow(np.arange(len(items.documents)))

    def above(self, threshold: float, leader: int, free: np.ndarray) -> np.ndarray:
        """The free items that are more like the leader than this. An item that was once not free is never again."""
        if 2 * free.sum() < len(self.rows):  # the first leaders take most items, so the later ones can be quick
            self._narrow(np.flatnonzero(free))
        total = np.zeros(len(self.rows), np.float32)
        for field, narrowed in zip(self.fields, self.narrowed, strict=True):
            total += narrowed.semsim(self.wordnet, [field.terms.names[term] for term in field.terms.held[leader]])
        shared_fields = self.filled[:, self.rows][self.filled[:, leader]].sum(axis=0)
        return self.rows[free[self.rows] & (total / np.maximum(shared_fields, 1) > threshold)]

    def _narrow(self, rows: np.ndarray) -> None:
        self.rows = rows
        self.narrowed = [
            replace(field, terms=replace(field.terms, held=Rows.of(len(rows), *field.terms.matrix[rows].nonzero())))
            for field in self.fields
        ]


def lead(items: Items, threshold: float, labels: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Place the free items, offering them first to the leader of each cluster so far: its oldest member."""
    semsim = Semsim(items)
    labels = labels.copy()
    free = free & semsim.filled.any(axis=0)

    def gather(leader: int) -> None:
        if free.any():
            taken = semsim.above(threshold, leader, free)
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
