"""Boosted decision trees as plain arrays."""

from dataclasses import dataclass

import numpy as np

_ROWS_AT_ONCE = 128  # keeps the working arrays in the processor's cache


@dataclass(frozen=True)
class Forest:
    """Complete trees of one depth, a row each. The children of node i are 2i and 2i + 1, and the root is 1."""

    columns: np.ndarray
    thresholds: np.ndarray
    leaves: np.ndarray

    def chances(self, rows: np.ndarray) -> np.ndarray:
        parts = [self._log_odds(rows[start : start + _ROWS_AT_ONCE]) for start in range(0, len(rows), _ROWS_AT_ONCE)]
        return 1 / (1 + np.exp(-np.concatenate(parts)))

    def _log_odds(self, rows: np.ndarray) -> np.ndarray:
        trees, width = self.leaves.shape
        tree_starts = np.arange(trees) * width
        row_starts = np.arange(len(rows))[:, None] * rows.shape[1]
        values = rows.ravel()
        nodes = np.ones((len(rows), trees), dtype=np.intp)
        for _ in range(width.bit_length() - 1):
            places = nodes + tree_starts
            nodes += nodes
            nodes += values.take(self.columns.take(places) + row_starts) > self.thresholds.take(places)
        return self.leaves.take(nodes + tree_starts - width).sum(axis=1, dtype=float)
