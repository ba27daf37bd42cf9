"""Paper 1's feature selection: the scree plot says how many facets to keep, and Gram-Schmidt says which."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.paper_matrix import Normaliser, PaperMatrix, askable_facets, balanced, combinations

MAX_ENTITIES = 1000  # a sample of this many keeps several rows for each, and the cost flat
ROUNDING = 1e-9


@dataclass
class Selection:
    eigenvalues: np.ndarray  # of the normalised columns' covariance, largest first
    elbow: int  # how many facets to keep
    facets: np.ndarray  # every candidate, in Gram-Schmidt order

    @property
    def kept(self) -> np.ndarray:
        return self.facets[: self.elbow]

    @classmethod
    def of(cls, table: PaperMatrix) -> "Selection":
        """From balanced rows."""
        if not table.codes.size:
            return cls(np.empty(0), 0, np.empty(0, np.int32))
        inputs = Normaliser.of(table.codes)(table.codes)
        eigenvalues = np.linalg.eigvalsh(inputs.T @ inputs / len(inputs))[::-1].clip(0)
        return cls(eigenvalues, elbow(eigenvalues), table.facets[gram_schmidt(inputs, table.entities)])


def select(features: Features, seed: int) -> Selection:
    """Ranks the facets that a visitor can be asked about."""
    described = np.flatnonzero(features.detail)
    entities = np.sort(np.random.default_rng(seed).permutation(described)[:MAX_ENTITIES])
    return Selection.of(balanced(combinations(features, askable_facets(features), entities, seed), seed))


def elbow(eigenvalues: np.ndarray) -> int:
    """Zhu and Ghodsi's profile likelihood: where to cut so that both groups deviate least from their own means."""

    def deviation(size: int) -> float:
        return sum(len(group) * float(group.var()) for group in np.split(eigenvalues, [size]))

    return min(range(1, len(eigenvalues)), key=deviation, default=len(eigenvalues))


def gram_schmidt(inputs: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Centred columns by greatest squared cosine to what is left of the target. Of equals, the earlier wins.

    The target has a column for each class, so the projections are applied to inner products, never to the rows.
    """
    _, classes = np.unique(classes, return_inverse=True)
    among = inputs.T @ inputs
    with_target = np.array([np.bincount(classes, column) for column in inputs.T])
    floor = ROUNDING * len(classes)
    waiting, order = list(range(len(among))), []
    while waiting:
        lengths = among.diagonal()[waiting]
        explained = np.square(with_target[waiting]).sum(axis=1) / np.where(lengths > floor, lengths, np.inf)
        at = int(np.argmax(explained >= explained.max() * (1 - 1e-6)))
        chosen = waiting.pop(at)
        order.append(chosen)
        if lengths[at] > floor:
            shares = among[:, chosen] / lengths[at]
            with_target -= np.outer(shares, with_target[chosen])
            among -= np.outer(shares, among[chosen])
    return np.array(order)
