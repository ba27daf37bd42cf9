"""Broader terms and superclasses."""

import numpy as np

from kxsite.engine.arrays import Rows, distinct, pack, unpack
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.tensor import Graph, copy_budget

MAX_DEPTH = 50


def broader_links(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """(narrower, broader) pairs, whichever way round the data states them."""
    up, down = graph.using(vocabulary.BROADER), graph.using(vocabulary.NARROWER)
    narrower = np.concatenate([graph.subjects[up], graph.objects[down]])
    return narrower, np.concatenate([graph.objects[up], graph.subjects[down]])


def ancestors(count: int, children: np.ndarray, parents: np.ndarray, nodes: np.ndarray) -> Rows:
    """The transitive closure: everything above each of `nodes`. Cycles do no harm."""
    links = Rows.of(count, children, parents)
    reached = frontier = distinct(pack(nodes, nodes))
    for _ in range(MAX_DEPTH):
        starts, ends = unpack(frontier)
        which, cells = links.gather_within(ends, copy_budget(len(children)))
        frontier = np.setdiff1d(distinct(pack(starts[which], links.columns[cells])), reached, assume_unique=True)
        if not len(frontier):
            break
        reached = np.concatenate([reached, frontier])
    starts, ends = unpack(reached)
    return Rows.of(count, starts[starts != ends], ends[starts != ends])
