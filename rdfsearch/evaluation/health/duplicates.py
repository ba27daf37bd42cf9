"""Records that repeat part of a fuller one of the same name."""

import numpy as np

from kxsite.files.arrays import Rows, contains, firsts, pack
from rdfsearch.catalogue import Catalogue
from rdfsearch.graph.labels import NONE


def duplicates(catalogue: Catalogue) -> list[tuple[int, int]]:
    """Pairs of an entity and its fullest namesake, which has all of its names, offered features and numbers."""
    features = catalogue.features
    names = catalogue.labels.label[catalogue.scope.entities]
    order = np.lexsort((-features.detail, names))
    is_fullest = firsts(names[order])
    fullest = order[is_fullest][np.cumsum(is_fullest) - 1]
    is_pair = ~is_fullest & (names[order] != NONE)
    thin, full = order[is_pair], fullest[is_pair]

    nodes = catalogue.scope.entities
    is_part = _is_within(features.traits, thin, full, features.listed)
    # Two species may share a common name, but not a scientific one.
    is_part &= _is_within(catalogue.labels.names, nodes[thin], nodes[full], np.ones(len(catalogue.graph.terms), bool))

    def repeats_numbers(entity: int, other: int) -> bool:
        known = features.numbers_of(other)
        return all(set(numbers) <= set(known.get(at, ())) for at, numbers in features.numbers_of(entity).items())

    pairs = zip(thin[is_part].tolist(), full[is_part].tolist(), strict=True)
    return [pair for pair in pairs if repeats_numbers(*pair)]


def _is_within(rows: Rows, parts: np.ndarray, wholes: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """For pairs of rows, whether the second has each counted column of the first."""
    which, cells = rows.gather(parts)
    held = pack(np.repeat(np.arange(len(rows)), rows.sizes), rows.columns)
    is_own = counted[rows.columns[cells]] & ~contains(held, pack(wholes[which], rows.columns[cells]))
    return np.bincount(which, is_own, len(parts)) == 0
