"""What resembles what in the feature matrix: entities by their features, and values by the company that they keep."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kxsite.engine.arrays import Rows, best, pack, ranks_in_runs

MAX_FEATURES = 2000  # the commonest; a rarer one resembles nothing
MAX_RANK = 20
ENTITIES_PER_RANK = 5  # or the components would only repeat the entities
MAX_SCORES = 4_000_000  # entities × rank, which is what one reply costs
SAMPLE = 5000  # entities that the components and the similar values are estimated from
POWER_ITERATIONS = 4
SIMILAR_VALUES = 8


@dataclass
class Resemblance:
    prevalence: np.ndarray  # of each feature: its mean share among the entities that have a value for its facet
    variance: np.ndarray  # of those shares, where an entity without a value counts as the mean
    row: np.ndarray  # feature → its row of `loadings`
    loadings: np.ndarray  # on the principal components; the last row, of zeros, is for the rare features
    scores: np.ndarray  # component × entity, each with unit variance
    mistaken_for: Rows  # feature → the values that are taken for it, and what part of each one's mistakes that is

    @classmethod
    def of(
        cls, count: int, facet: np.ndarray, value: np.ndarray, listed: np.ndarray, postings: Rows, known: Rows
    ) -> "Resemblance":
        owners, recorded = postings.cell_rows(), known.sizes[facet]
        prevalence = (np.bincount(owners, postings.values, len(facet)) / recorded).astype(np.float32)
        variance = (np.bincount(owners, postings.values**2, len(facet)) - recorded * prevalence**2) / count
        common = np.flatnonzero(listed & (postings.sizes > 1))
        common = np.sort(common[best(postings.sizes[common], MAX_FEATURES)])
        row = np.full(len(facet), len(common), np.int32)
        row[common] = np.arange(len(common))
        facets, within = np.unique(facet[common], return_inverse=True)
        table = _Centred(
            _by_entity(postings, postings.values, count, common),
            _by_entity(known, np.ones(len(known.columns), np.float32), count, facets),
            sparse.coo_array((prevalence[common], (within, row[common])), (len(facets), len(common))).tocsr(),
        )
        sample = table.of_entities(np.random.default_rng(0).permutation(count)[:SAMPLE])
        axes = sample.principal_axes(min(MAX_RANK, count // ENTITIES_PER_RANK, MAX_SCORES // count, len(common)))
        scores = table.times(axes)
        spread = np.maximum(np.sqrt(np.square(scores).mean(axis=0)), 1e-6)
        loadings = np.vstack([axes * spread, np.zeros((1, len(spread)), np.float32)])
        meant, said, weight = _confusions(sample.shares, facet[common], value[common])
        return cls(
            prevalence,
            variance.clip(0).astype(np.float32),
            row,
            loadings,
            np.ascontiguousarray((scores / spread).T),
            Rows.of(len(facet), common[said], common[meant], weight.astype(np.float32)),
        )

    def expected(self, features: np.ndarray | int, entities: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Feature × entity: the share that each entity's like have, by low-rank reconstruction."""
        expected: np.ndarray = self.loadings[self.row[features]] @ self.scores[:, entities]
        expected += self.prevalence[features, None]
        return expected.clip(0, 1, out=expected)

    def expected_total(self, features: np.ndarray) -> np.ndarray:
        """For each entity, the sum of those shares over some features."""
        total: np.ndarray = self.loadings[self.row[features]].sum(axis=0) @ self.scores
        total += self.prevalence[features].sum()
        return total.clip(0, out=total)

    def overlap(self, groups: list[np.ndarray]) -> np.ndarray:
        """Group × group: how far two groups of features say the same, from 0 to 1.

        This is Escoufier's RV coefficient, which for single features is their squared correlation.
        """
        loadings = [self.loadings[self.row[group]] for group in groups]
        grams = np.array([(part.T @ part).ravel() for part in loadings])
        inner = grams @ grams.T
        # The components explain only part of a feature's variance. The rest is its own, and is shared with nothing.
        own = [
            np.square(self.variance[group]).sum() - np.square(np.square(part).sum(axis=1)).sum()
            for group, part in zip(groups, loadings, strict=True)
        ]
        norms = np.sqrt(np.maximum(inner.diagonal() + np.maximum(own, 0), 1e-18))
        overlap: np.ndarray = inner / np.outer(norms, norms)
        np.fill_diagonal(overlap, 1)
        return overlap


@dataclass
class _Centred:
    """The entity × feature matrix less each feature's prevalence, and zero where unknown. It is never made dense."""

    shares: sparse.csr_array
    known: sparse.csr_array  # entity × facet
    means: sparse.csr_array  # facet × feature

    def of_entities(self, entities: np.ndarray) -> "_Centred":
        return _Centred(self.shares[entities], self.known[entities], self.means)

    def times(self, axes: np.ndarray) -> np.ndarray:
        return np.asarray(self.shares @ axes - self.known @ (self.means @ axes))

    def principal_axes(self, rank: int) -> np.ndarray:
        """Feature × component, by randomised subspace iteration."""
        axes = np.random.default_rng(0).standard_normal((self.shares.shape[1], 2 * rank), np.float32)
        if not rank:
            return axes
        for _ in range(POWER_ITERATIONS):
            scores = self.times(axes)
            axes = np.linalg.qr(self.shares.T @ scores - self.means.T @ (self.known.T @ scores))[0]
        scores = self.times(axes)
        return np.asarray(axes @ np.linalg.eigh(scores.T @ scores)[1][:, ::-1][:, :rank], np.float32)


def _by_entity(rows: Rows, values: np.ndarray, count: int, wanted: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values, rows.columns, rows.offsets), (len(rows), count))[wanted].T.tocsr()


def _confusions(
    shares: sparse.csr_array, facet: np.ndarray, value: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(meant, said, weight). Values that one entity has together, as brown and buff, are taken for each other.

    The weight is their lift, pooled over the facets that have both values.
    """
    together = (shares.T @ shares).tocoo()
    are_siblings = (facet[together.row] == facet[together.col]) & (together.row != together.col)
    meant, said = together.row[are_siblings], together.col[are_siblings]
    pair = np.unique(pack(value[meant], value[said]), return_inverse=True)[1]
    term = np.unique(value, return_inverse=True)[1]
    lift = np.bincount(pair, together.data[are_siblings])[pair] / np.bincount(term, shares.sum(axis=0))[term[said]]
    weight = lift / np.bincount(meant, lift)[meant]
    order = np.lexsort((-weight, said))
    kept = order[ranks_in_runs(said[order]) < SIMILAR_VALUES]
    return meant[kept], said[kept], weight[kept] / np.bincount(meant[kept], weight[kept])[meant[kept]]
