"""Images and pages are clustered apart, by SANB and by SEB, each on a similarity of its own."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.text.terms import Terms
from mediaretrieval.engine.clustering import image_vectors, leader, page_vectors
from mediaretrieval.engine.clustering.items import Items
from mediaretrieval.engine.clustering.linkage import place
from mediaretrieval.engine.clustering.stable_ids import NONE

PUBLISHED = "published"


@dataclass(frozen=True)
class Partition:
    """A library's images, or its pages."""

    rows: np.ndarray  # in the whole library, ascending
    items: Items
    vectors: np.ndarray
    top_terms: Terms  # what names are made from

    def placed(self, method: str, threshold: float, labels: np.ndarray, free: np.ndarray, unused: int) -> np.ndarray:
        """The whole library's labels, once this kind's free items are placed. New clusters count up from `unused`."""
        own = labels[self.rows]
        known = np.unique(own[own != NONE])
        numbers = np.where(own == NONE, NONE, np.searchsorted(known, own))
        if method == PUBLISHED:
            found = leader.lead(self.items, threshold, numbers, free[self.rows])
        else:
            found = place(self.vectors, threshold, numbers, free[self.rows])
        known = np.concatenate([known, unused + np.arange(len(found))])
        labels = labels.copy()
        labels[self.rows] = np.where(found == NONE, NONE, known[found])
        return labels

    def own(self, members: np.ndarray) -> np.ndarray:
        """Those of some rows of the library that are of this kind, as positions in `items`."""
        positions = np.searchsorted(self.rows, members)
        return positions[self.rows.take(positions, mode="clip") == members]

    def most_typical(self, positions: np.ndarray) -> int:
        vectors = self.vectors[positions]
        return self.items.documents[positions[np.argmax(vectors @ vectors.mean(axis=0))]].id


def partitions_of(items: Items) -> list[Partition]:
    """The images and then the pages, without a kind of which the library has none."""
    partitions = []
    if len(rows := np.flatnonzero(~items.is_page)):
        images = items.only(rows)
        partitions.append(Partition(rows, images, image_vectors.vectors(images), images.descriptions))
    if len(rows := np.flatnonzero(items.is_page)):
        pages = items.only(rows)
        partitions.append(Partition(rows, pages, page_vectors.vectors(pages), page_vectors.top_terms(pages)))
    return partitions
