"""Paper 1's feature selection: the scree plot says how many facets to keep, and Gram-Schmidt says which."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.features.matrix import Features
from rdfsearch.features.rows import Normaliser, Table, askable_facets, balanced, combinations

ENTITY_CAP = 1000  # a sample of this many keeps several rows for each, and the cost flat
ROUNDING = 1e-9


@dataclass
class Selection:
    eigenvalues: np.ndarray  # of the normalised columns' covariance, largest first
    elbow: int  # how many facets to keep
    facets: np.ndarray  # every candidate, in Gram-Schmidt order
    cosines: np.ndarray  # each one's squared cosine to what the earlier ones left of the target

    @property
    def kept(self) -> np.ndarray:
        return self.facets[: self.elbow]

    @classmethod
    def of(cls, table: Table) -> "Selection":
        """From balanced rows."""
        if not table.codes.size:
            return cls(np.empty(0), 0, np.empty(0, np.int32), np.empty(0))
        inputs = Normaliser.of(table.codes)(table.codes)
        eigenvalues = np.linalg.eigvalsh(inputs.T @ inputs / len(inputs))[::-1].clip(0)
        order, cosines = gram_schmidt(inputs, table.entities)
        return cls(eigenvalues, elbow(eigenvalues), table.facets[order], cosines)


def select(features: Features, seed: int) -> Selection:
    """Ranks the facets that a visitor can be asked about."""
    described = np.flatnonzero(features.detail)
    entities = np.sort(np.random.default_rng(seed).permutation(described)[:ENTITY_CAP])
    return Selection.of(balanced(combinations(features, askable_facets(features), entities, seed), seed))


def elbow(eigenvalues: np.ndarray) -> int:
    """Zhu and Ghodsi: the size of the first of the two groups that deviate least from their own means."""

    def deviation(size: int) -> float:
        return sum(len(group) * float(group.var()) for group in np.split(eigenvalues, [size]))

    return min(range(1, len(eigenvalues)), key=deviation, default=len(eigenvalues))


def gram_schmidt(inputs: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centred columns in order of choice, and their squared cosines to the target. Of equals, the earlier wins.

    The target has a column for each class, so the projections are applied to inner products, never to the rows.
    """
    _, classes, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    among = inputs.T @ inputs
    with_target = np.array([np.bincount(classes, column) for column in inputs.T])
    target = float(np.sum(sizes * (1 - sizes / len(classes))))  # its squared length
    floor = ROUNDING * len(classes)
    waiting, order, cosines = list(range(len(among))), [], []
    while waiting:
        lengths = among.diagonal()[waiting]
        explained = np.square(with_target[waiting]).sum(axis=1) / np.where(lengths > floor, lengths, np.inf)
        at = int(np.argmax(explained >= explained.max() * (1 - 1e-6)))
        chosen = waiting.pop(at)
        order.append(chosen)
        cosines.append(explained[at] / target if target > floor else 0.0)
        if lengths[at] > floor:
            shares = among[:, chosen] / lengths[at]
            with_target -= np.outer(shares, with_target[chosen])
            among -= np.outer(shares, among[chosen])
            target -= explained[at]
    return np.array(order), np.array(cosines)
