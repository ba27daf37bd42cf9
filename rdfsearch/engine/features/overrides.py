"""Facets and values as a graph's curation wants them: hidden, renamed, merged and grouped."""

from dataclasses import dataclass, replace

import numpy as np
import scipy  # its parts load on first use, which a web process may never come to
from scipy import sparse

from kxsite.engine.arrays import Rows, contains, distinct, pack, unpack
from kxsite.engine.text import units
from rdfsearch.engine.features.matrix import Facet, Features
from rdfsearch.engine.features.numbers import BRACKETED_UNIT
from rdfsearch.engine.features.paths import Facts, Path
from rdfsearch.engine.graph import curation as terms
from rdfsearch.engine.graph.curation import Curation
from rdfsearch.engine.graph.hierarchy import ancestors
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import is_code


def without_hidden_paths(curation: Curation, paths: list[Path], facts: Facts) -> Facts:
    hidden = set(curation.hidden_paths())
    return facts.where(np.array(["/".join(path) not in hidden for path in paths])[facts.paths]) if hidden else facts


def without_hidden_values(
    graph: Graph, curation: Curation, features: Features, paths: list[Path], facts: Facts
) -> Facts:
    if not curation:
        return facts
    rules = ValueRules.of(graph, curation, features.facets, features.canonical)
    keys = [terms.path_key("/".join(path)) for path in paths]
    facets = np.array([features.facet_by_key.get(key, len(features.facets)) for key in keys])[facts.paths]
    return facts.where(~rules.hides(facets, rules.merged(facets, features.canonical[facts.values])))


def named_values(graph: Graph, curation: Curation) -> np.ndarray:
    """The values that curation speaks of, so that each finds its aliases in the data."""
    kinds = (terms.VALUE, terms.MERGED_INTO, terms.BROADER)
    named = {term for kind in kinds for _, _, term in curation.of_features(kind)}
    return np.array([graph.terms.find(term) for term in named], np.int32)


def merged_groups(curation: Curation, paths: list[Path], groups: list[list[int]]) -> list[list[int]]:
    """Join the groups of paths that curators merged. What they were merged into comes first."""
    merges = [(node, into) for node in curation.facets() for into in curation.terms(node, terms.MERGED_INTO)]
    if not merges:
        return groups
    nodes = [terms.facet_node(terms.path_key("/".join(path))) for path in paths]
    number = {nodes[path]: at for at, group in enumerate(groups) for path in group}
    # A facet that has left the data still joins those that were merged into it.
    sources, targets = np.array([[number.setdefault(n, len(paths) + len(number)) for n in pair] for pair in merges]).T
    count = len(paths) + len(number)
    links = sparse.coo_array((np.ones(len(merges)), (sources, targets)), shape=(count, count))
    component = scipy.sparse.csgraph.connected_components(links, directed=False)[1]
    joined: dict[int, list[int]] = {}
    for at in sorted(range(len(groups)), key=set(sources.tolist()).__contains__):
        joined.setdefault(component[at], []).extend(groups[at])
    return list(joined.values())


def present(curation: Curation, facet: Facet) -> None:
    """Give a measured facet its curated name and heading."""
    facet.group = curation.of_facet(facet.keys, terms.HEADING)
    if not (name := curation.of_facet(facet.keys, terms.LABEL)):
        return
    facet.label, facet.askable, facet.step_names = name, True, []
    if facet.scale and (bracketed := BRACKETED_UNIT.search(name)) and units.is_unit(bracketed[1]):
        facet.label, facet.unit = name[: bracketed.start()], facet.unit or bracketed[1]
    if facet.unit and not is_code(facet.unit):
        facet.label += f" ({units.symbol(facet.unit)})"


@dataclass
class ValueRules:
    """A feature is here a facet's number packed with a canonical term. Every array of them is sorted."""

    sources: np.ndarray
    destinations: np.ndarray  # the term that each source becomes
    hidden: np.ndarray
    grouped: np.ndarray  # the features that are in a group, or are one
    above: Rows  # index into `grouped` → the indices of all that is broader

    @classmethod
    def of(cls, graph: Graph, curation: Curation, facets: list[Facet], canonical: np.ndarray) -> "ValueRules":
        number = {key: at for at, facet in enumerate(facets) for key in facet.keys}

        def said(predicate: str) -> np.ndarray:
            find, stated = graph.terms.find, curation.of_features(predicate)
            rows = [(number[key], find(value), find(other)) for key, value, other in stated if key in number]
            return np.array(rows, np.int32).reshape(-1, 3).T

        nothing = np.empty(0, np.int64)
        facet, value, target = said(terms.MERGED_INTO)
        rules = cls(*_destinations(facet, value, target, canonical), nothing, nothing, Rows.of(0, nothing, nothing))
        facet, value, _ = said(terms.HIDDEN)
        rules.hidden = distinct(pack(facet, rules.merged(facet, canonical[value])))
        facet, *ends = said(terms.BROADER)
        linked = np.concatenate([pack(facet, rules.merged(facet, canonical[end])) for end in ends])
        rules.grouped, index = np.unique(linked, return_inverse=True)
        narrower, broader = np.split(index, 2)
        rules.above = ancestors(len(rules.grouped), narrower, broader, narrower)
        return rules

    def merged(self, facets: np.ndarray, values: np.ndarray) -> np.ndarray:
        if not len(self.sources):
            return values
        features = pack(facets, values)
        at = self.sources.searchsorted(features).clip(max=len(self.sources) - 1)
        return np.where(self.sources[at] == features, self.destinations[at], values)

    def hides(self, facets: np.ndarray, values: np.ndarray) -> np.ndarray:
        return contains(self.hidden, pack(facets, values))

    def applied(self, facts: Facts, is_stated: np.ndarray) -> tuple[Facts, np.ndarray, np.ndarray]:
        """The curated facts, the given fact that each comes from, and whether it counts as stated."""
        if not (len(self.sources) or len(self.hidden) or len(self.grouped)):
            return facts, np.arange(len(is_stated)), is_stated
        values = self.merged(facts.paths, facts.values)
        features = pack(facts.paths, values)
        members = np.flatnonzero(contains(self.grouped, features))
        which, cells = self.above.gather(self.grouped.searchsorted(features[members]))
        origin = np.concatenate([np.arange(len(values)), members[which]])
        # A group stands in for a hidden member.
        is_stated = np.concatenate([is_stated, (is_stated & self.hides(facts.paths, values))[members[which]]])
        values = np.concatenate([values, unpack(self.grouped)[1][self.above.columns[cells]]])
        kept = ~self.hides(facts.paths[origin], values)
        return replace(facts.where(origin[kept]), values=values[kept]), origin[kept], is_stated[kept]


def _destinations(
    facets: np.ndarray, values: np.ndarray, targets: np.ndarray, canonical: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Follow merges to their end. The last target keeps its spelling, so a value can be renamed to its own alias."""
    links = list(zip(facets.tolist(), values.tolist(), targets.tolist(), strict=True))
    merged_away = {(facet, value) for facet, value, _ in links}
    links.sort(key=lambda link: (link[0], link[2]) not in merged_away)
    onward = {(facet, int(canonical[value])): target for facet, value, target in links}
    end_of, spelling = {}, {}
    for start in onward:
        feature, passed = start, set()
        while feature in onward and feature not in passed:
            passed.add(feature)
            target = onward[feature]
            feature = (feature[0], int(canonical[target]))
        end_of[start] = end_of[feature] = feature
        spelling[feature] = target
    rows = np.array([(*feature, spelling[end]) for feature, end in sorted(end_of.items())], np.int32).reshape(-1, 3)
    return pack(rows[:, 0], rows[:, 1]), rows[:, 2].copy()
