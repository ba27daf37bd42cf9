"""The shares that a graph gives its statements. What states them is never data to search."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import contains, distinct, pack
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import is_literal, text_of
from rdfsearch.engine.parsers.shares import NAMESPACE, OBJECT, PREDICATE, SHARE, SUBJECT

Triples = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass
class Shares:
    """Columns: this node says that this statement holds in this share of cases."""

    nodes: np.ndarray
    subjects: np.ndarray
    predicates: np.ndarray
    objects: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, graph: Graph) -> "Shares":
        """Without those that lack a part, or whose number is no share."""
        said = graph.where(np.arange(*graph.span_of(NAMESPACE)))
        nodes = distinct(said.subjects)
        parts = np.full((4, len(nodes)), -1, np.int32)
        for part, predicate in zip(parts, (SUBJECT, PREDICATE, OBJECT, SHARE), strict=True):
            stating = said.using([predicate])
            part[nodes.searchsorted(said.subjects[stating])] = said.objects[stating]
        is_whole = (parts >= 0).all(axis=0)
        terms, which = np.unique(parts[3, is_whole], return_inverse=True)
        shares = np.zeros(len(nodes), np.float32)
        shares[is_whole] = np.array([_number(graph.terms[term]) for term in terms.tolist()])[which]
        kept = shares > 0
        return cls(nodes[kept], parts[0, kept], parts[1, kept], parts[2, kept], shares[kept])


def is_share(node: str) -> bool:
    """Whether a node is one that gives a statement its share."""
    return node.startswith(f"<{NAMESPACE}")


def without_shares(graph: Graph) -> Graph:
    start, stop = graph.span_of(NAMESPACE)
    return graph.where(np.r_[:start, stop : len(graph)]) if stop > start else graph


def without_stale_shares(graph: Graph) -> Graph:
    """A share goes with its statement, or it would give a retracted value away."""
    shares = Shares.of(graph)
    if not len(shares.nodes):
        return graph
    stated = graph.subjects, graph.predicates, graph.objects
    stale = shares.nodes[positions(stated, (shares.subjects, shares.predicates, shares.objects)) < 0]
    return graph.where(~graph.mask(stale)[graph.subjects]).without_unused_terms() if len(stale) else graph


def positions(known: Triples, wanted: Triples) -> np.ndarray:
    """Where each wanted triple is among the known ones, or -1."""
    if not len(known[0]):
        return np.full(len(wanted[0]), -1)
    pairs, number = np.unique(pack(*known[:2]), return_inverse=True)
    keys, first = np.unique(pack(number, known[2]), return_index=True)
    wanted_pairs = pack(*wanted[:2])
    wanted_keys = pack(pairs.searchsorted(wanted_pairs), wanted[2])
    is_known = contains(pairs, wanted_pairs) & contains(keys, wanted_keys)
    return np.where(is_known, first.take(keys.searchsorted(wanted_keys), mode="clip"), -1)


def _number(term: str) -> float:
    try:
        number = float(text_of(term)) if is_literal(term) else 0.0
    except ValueError:
        return 0.0
    return number if 0 < number <= 1 else 0.0
