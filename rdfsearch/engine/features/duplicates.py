"""Records that repeat part of a fuller one of the same name."""

import numpy as np

from kxsite.engine.arrays import Rows, contains, firsts, pack
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.graph.labels import NONE, Labels
from rdfsearch.engine.graph.tensor import Graph

MAX_ENTITIES_PER_PAGE = 10


def duplicate_stubs(graph: Graph, labels: Labels, nodes: np.ndarray, features: Features) -> np.ndarray:
    """The duplicates that are surely the same thing again, as `Aardvark#class` is beside `Aardvark#species`.

    They are on one page, and no other entity is. Two towns of one name in `towns#1` … `towns#900` stay two.
    """

    def page(entity: int) -> str:
        return graph.terms[nodes[entity]].rstrip(">").partition("#")[0]

    def is_alone_there(entity: int) -> bool:
        terms = graph.terms.starting(f"{page(entity)}#")
        neighbours = nodes[nodes.searchsorted(terms.start) : nodes.searchsorted(terms.stop)]
        return len(neighbours) <= MAX_ENTITIES_PER_PAGE and bool(
            (labels.label[neighbours] == labels.label[nodes[entity]]).all()
        )

    pairs = duplicates(graph, labels, nodes, features)
    return np.array([thin for thin, full in pairs if page(thin) == page(full) and is_alone_there(thin)], np.int32)


def duplicates(graph: Graph, labels: Labels, nodes: np.ndarray, features: Features) -> list[tuple[int, int]]:
    """Pairs of an entity and its fullest homonym, which has all of its names, offered features and numbers."""
    names = labels.label[nodes]
    order = np.lexsort((-features.detail, names))
    is_fullest = firsts(names[order])
    fullest = order[is_fullest][np.cumsum(is_fullest) - 1]
    is_pair = ~is_fullest & (names[order] != NONE)
    thin, full = order[is_pair], fullest[is_pair]

    is_part = _is_within(features.traits, thin, full, features.listed)
    # Two species may share a common name, but not a scientific one.
    is_part &= _is_within(labels.names, nodes[thin], nodes[full], np.ones(len(graph.terms), bool))

    def repeats_numbers(entity: int, other: int) -> bool:
        known = features.numbers_of(other)
        return all(set(numbers) <= set(known.get(at, ())) for at, numbers in features.numbers_of(entity).items())

    pairs = zip(thin[is_part].tolist(), full[is_part].tolist(), strict=True)
    return [pair for pair in pairs if repeats_numbers(*pair)]


def _is_within(rows: Rows, parts: np.ndarray, wholes: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """For pairs of rows, whether the second has each counted column of the first."""
    which, cells = rows.gather(parts)
    held = pack(rows.cell_rows(), rows.columns)
    is_own = counted[rows.columns[cells]] & ~contains(held, pack(wholes[which], rows.columns[cells]))
    return np.bincount(which, is_own, len(parts)) == 0
