"""The default method: average linkage."""

import numpy as np

from mediaretrieval.clustering.identity import NONE
from mediaretrieval.clustering.linkage import link


def place(vectors: np.ndarray, threshold: float, labels: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Place the free items. Clusters are numbered from 0 without gaps, and keep their numbers and members."""
    fixed = int(labels.max(initial=NONE)) + 1
    loose = (labels == NONE) & ~free  # each may yet pair with a newcomer
    labels = labels.copy()
    labels[loose] = fixed + np.arange(loose.sum())
    labels = link(vectors, threshold, labels, fixed)
    return np.where((np.bincount(labels)[labels] == 1) & (labels >= fixed), NONE, labels)
