"""From the shares of statements to those of the matrix's cells."""

import numpy as np

from kxsite.engine.arrays import Rows, firsts, pack
from rdfsearch.engine.features.matrix import Facet
from rdfsearch.engine.features.paths import Facts
from rdfsearch.engine.graph.shares import Shares, positions
from rdfsearch.engine.graph.tensor import Graph


def cell_shares(
    graph: Graph, shares: Shares, facets: list[Facet], facts: Facts, spelling: np.ndarray, feature: np.ndarray
) -> np.ndarray:
    """In order of entity and feature. Values that are merged, or imply a broader one, add their shares up.

    `spelling` is the term that was stated for each fact, and `feature` the one that the fact gives.
    """
    ends = [(graph.terms.find(path[-1]), at) for at, facet in enumerate(facets) for path in facet.paths]
    predicates, ending = np.array([end for end in ends if end[0] is not None], np.int32).reshape(-1, 2).T
    facets_of = Rows.of(len(graph.terms), predicates, ending)
    which, cells = facets_of.gather(shares.predicates)
    known = shares.subjects[which], facets_of.columns[cells], shares.objects[which]
    stated = np.append(shares.shares[which], 1)[positions(known, (facts.subjects, facts.paths, spelling))]
    cell = pack(facts.entities, feature)
    order = np.lexsort((spelling, cell))
    order = order[firsts(cell[order], spelling[order])]
    return np.bincount(np.cumsum(firsts(cell[order])) - 1, stated[order]).clip(max=1)
