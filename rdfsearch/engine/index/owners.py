"""What a picture can be of. A node goes by its term; the facets and then the features are numbered on from there."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kxsite.engine.text.words import folded
from rdfsearch.engine.features.asking import feature_of
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.numbers import BRACKETED_UNIT
from rdfsearch.engine.features.texts import EntityTexts
from rdfsearch.engine.graph.curation import key_of_facet
from rdfsearch.engine.graph.labels import Labels
from rdfsearch.engine.graph.tensor import Graph


@dataclass
class Owners:
    graph: Graph
    labels: Labels
    entities: np.ndarray
    features: Features
    texts: EntityTexts
    stubs: np.ndarray

    def of_facet(self, facet: int) -> int:
        return len(self.graph.terms) + facet

    def of_feature(self, feature: int) -> int:
        return self.of_facet(len(self.features.facets)) + feature

    def of_node(self, node: str) -> int | None:
        """For one of curation's nodes."""
        if (facet := self.features.facet_by_key.get(key_of_facet(node))) is not None:
            return self.of_facet(facet)
        feature = feature_of(self.graph, self.features, node)
        return None if feature is None else self.of_feature(feature)

    def is_shown(self, nodes: np.ndarray) -> np.ndarray:
        return np.isin(nodes, np.concatenate([self.entities, self.features.value[self.features.listed]]))

    def called(self, name: str) -> list[int]:
        """The entities with this folded name, or else the values and facets."""
        named = self.texts.called(name)
        return self.entities[named[~np.isin(named, self.stubs)]].tolist() or self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        features, found = self.features, defaultdict(list)
        facets = [folded(BRACKETED_UNIT.sub("", facet.label)) for facet in features.facets]
        for facet, name in enumerate(facets):
            found[name].append(self.of_facet(facet))
        for feature in features.offered.tolist():
            value = folded(self.labels.name(self.graph, features.value[feature]))
            found[f"{facets[features.facet[feature]]} {value}"].append(self.of_feature(feature))
            if not value.isdigit():
                found[value].append(self.of_feature(feature))
        return found
