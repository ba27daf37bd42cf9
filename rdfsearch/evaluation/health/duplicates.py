"""Records that repeat part of a fuller one of the same name."""

import numpy as np

from kxsite.files.arrays import contains, firsts, pack
from rdfsearch.catalogue import Catalogue
from rdfsearch.graph.labels import NONE


def duplicates(catalogue: Catalogue) -> list[tuple[int, int]]:
    """Pairs of an entity and its fullest namesake, which has each of its offered features and each of its numbers."""
    features = catalogue.features
    names = catalogue.labels.label[catalogue.scope.entities]
    order = np.lexsort((-features.detail, names))
    is_fullest = firsts(names[order])
    fullest = order[is_fullest][np.cumsum(is_fullest) - 1]
    is_pair = ~is_fullest & (names[order] != NONE)
    thin, full = order[is_pair], fullest[is_pair]

    traits = features.traits
    which, cells = traits.gather(thin)
    held = pack(np.repeat(np.arange(len(traits)), traits.sizes), traits.columns)
    is_own = features.listed[traits.columns[cells]] & ~contains(held, pack(full[which], traits.columns[cells]))
    is_part = np.bincount(which, is_own, len(thin)) == 0

    def repeats_numbers(entity: int, other: int) -> bool:
        known = features.numbers_of(other)
        return all(set(numbers) <= set(known.get(at, ())) for at, numbers in features.numbers_of(entity).items())

    pairs = zip(thin[is_part].tolist(), full[is_part].tolist(), strict=True)
    return [pair for pair in pairs if repeats_numbers(*pair)]
