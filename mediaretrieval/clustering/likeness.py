"""One unit vector an item, whose dot products are the default method's similarity."""

import numpy as np
from scipy import sparse

from kxsite.language import concepts
from mediaretrieval.clustering.items import Items

DIMENSIONS = 512


def vectors(items: Items) -> np.ndarray:
    """A row of zeros stands for an item of which nothing is known."""
    fields = [_folded(concepts.vectors(items.wordnet, terms)) for terms in (items.descriptions, items.tags)]
    return _unit(fields[0] + fields[1])


def _folded(matrix: sparse.csr_array) -> np.ndarray:
    columns, positions = np.unique(matrix.indices, return_inverse=True)
    signs = np.where(columns.astype(np.int64) * 2654435761 % 2**32 < 2**31, 1, -1).astype(np.float32)
    shape = (matrix.shape[0], DIMENSIONS)
    return sparse.csr_array(
        (matrix.data * signs[positions], matrix.indices % DIMENSIONS, matrix.indptr), shape
    ).toarray()


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
