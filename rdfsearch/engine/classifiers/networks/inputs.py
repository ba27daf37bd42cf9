"""Scaled inputs that stay sparse if they came sparse."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = Any  # a numpy array or any of scipy's sparse ones
BLOCK_CELLS = 2_000_000


@dataclass
class Inputs:
    """The matrix `stored - shift`. Subtracting would fill a sparse matrix, so the products do it instead."""

    stored: Matrix
    shift: np.ndarray

    def __len__(self) -> int:
        return self.stored.shape[0]

    def __getitem__(self, rows: slice | np.ndarray) -> "Inputs":
        return Inputs(self.stored[rows], self.shift)

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        product = self.stored @ weights
        if self.shift.any():
            product -= self.shift @ weights
        return product

    @property
    def width(self) -> int:
        return self.stored.shape[1]

    def transposed_times(self, errors: np.ndarray) -> np.ndarray:
        product = self.stored.T @ errors
        if self.shift.any():
            product -= np.outer(self.shift, errors.sum(axis=0))
        return product

    def squared_lengths(self) -> np.ndarray:
        return (self.stored**2).sum(axis=1) - 2 * (self.stored @ self.shift) + self.shift @ self.shift

    def dense(self) -> np.ndarray:
        return (self.stored if isinstance(self.stored, np.ndarray) else self.stored.toarray()) - self.shift


@dataclass
class Scaling:
    origin: np.ndarray
    factor: np.ndarray

    def __call__(self, X: Matrix) -> Inputs:
        if isinstance(X, np.ndarray):
            return Inputs(((X - self.origin) * self.factor).astype(np.float32), np.zeros(len(self.origin), np.float32))
        scaled = sparse.csr_array(X, dtype=np.float32, copy=True)
        scaled.sum_duplicates()
        scaled.data *= self.factor[scaled.indices]
        return Inputs(scaled, (self.origin * self.factor).astype(np.float32))


def blocks(n_rows: int, cells_per_row: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Runs of rows whose working arrays stay small."""
    size = max(cells // max(cells_per_row, 1), 1)
    return (slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size))
