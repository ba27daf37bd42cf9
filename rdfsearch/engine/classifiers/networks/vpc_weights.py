"""A voted perceptron's weight vectors, kept as the mistakes that made them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from rdfsearch.engine.classifiers.networks.inputs import Matrix, blocks

FEW_ROWS = 32  # below this, rebuilding the vectors costs more than it saves


def with_ones(X: Matrix) -> sparse.csr_array:
    """Rows with a last column of ones, whose weight is the bias."""
    ones = sparse.csr_array(np.ones((X.shape[0], 1)))
    return sparse.csr_array(sparse.hstack([sparse.csr_array(X), ones], format="csr", dtype=np.float64))


@dataclass
class VotedWeights:
    """A class's k-th vector is the signed sum of the first k rows that it got wrong; wide ones would fill memory."""

    values: np.ndarray  # these three are the training rows, with their ones, in CSR form
    columns: np.ndarray
    offsets: np.ndarray
    row: np.ndarray  # of each mistake, by class and then by time
    sign: np.ndarray
    survival: np.ndarray  # for how many rows the vector after each mistake stood
    starts: np.ndarray  # each class's first mistake, and then their count

    def votes(self, X: Matrix) -> np.ndarray:
        """Rows × classes: the summed survival of the vectors that say yes."""
        queries = with_ones(X)
        if X.shape[0] < FEW_ROWS:
            return np.array([self._by_running_sums(query) for query in queries.toarray()])
        return self._by_vectors(queries if sparse.issparse(X) else queries.toarray())

    def _by_running_sums(self, query: np.ndarray) -> np.ndarray:
        sums = np.cumsum((self._rows @ query)[self.row] * self.sign)
        before = np.append(0, sums[self.starts[1:-1] - 1])
        return np.add.reduceat((sums > np.repeat(before, np.diff(self.starts))) * self.survival, self.starts[:-1])

    def _by_vectors(self, queries: Matrix) -> np.ndarray:
        votes = np.zeros((queries.shape[0], len(self.starts) - 1))
        for label, (start, stop) in enumerate(pairwise(self.starts)):
            row, sign, survival = self.row[start:stop], self.sign[start:stop], self.survival[start:stop]
            latest = np.zeros((queries.shape[1], 1))
            for run in blocks(stop - start, sum(queries.shape)):
                vectors = latest + np.cumsum(self._rows[row[run]].toarray().T * sign[run], axis=1)
                votes[:, label] += (queries @ vectors > 0) @ survival[run]
                latest = vectors[:, -1:]
        return votes

    @cached_property
    def _rows(self) -> sparse.csr_array:
        return sparse.csr_array((self.values, self.columns, self.offsets))
