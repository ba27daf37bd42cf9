"""Gradient-boosted decision trees as plain arrays."""

from dataclasses import dataclass

import numpy as np

_ROWS_AT_ONCE = 128  # keeps the working arrays in the processor's cache


@dataclass(frozen=True)
class Forest:
    """Complete trees of one depth, a row each. The children of node i are 2i and 2i + 1, and the root is 1."""

    columns: np.ndarray
    thresholds: np.ndarray
    leaves: np.ndarray

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        parts = [self._log_odds(rows[start : start + _ROWS_AT_ONCE]) for start in range(0, len(rows), _ROWS_AT_ONCE)]
        return 1 / (1 + np.exp(-np.concatenate(parts)))

    def _log_odds(self, rows: np.ndarray) -> np.ndarray:
        """Sends all rows down all trees together, a level at a time. `nodes` indexes the flattened arrays."""
        trees, width = self.leaves.shape
        values = np.ascontiguousarray(rows.T)
        column_starts, places = self.columns.astype(np.intp) * len(rows), np.arange(len(rows))
        tree_starts = np.arange(trees)[:, None] * width
        nodes = tree_starts + 2 + (values[self.columns[:, 1]] > self.thresholds[:, 1:2])
        for _ in range(width.bit_length() - 2):
            goes_right = values.take(column_starts.take(nodes) + places) > self.thresholds.take(nodes)
            nodes += nodes
            nodes -= tree_starts
            nodes += goes_right
        return self.leaves.take(nodes - width).sum(axis=0, dtype=float)
