"""A dataset's build: everything that searching and showing it needs, made from its graph."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rdfsearch.classifiers.samples import sample_descriptions
from rdfsearch.classifiers.witness import NoisyWitness
from rdfsearch.features.extraction import extract
from rdfsearch.features.matrix import Features
from rdfsearch.features.paths import walk
from rdfsearch.features.texts import EntityTexts
from rdfsearch.graph.classes import Scope
from rdfsearch.graph.labels import NONE, Labels
from rdfsearch.graph.tensor import Graph
from rdfsearch.graph.terms import iri_of, text_of, web_address
from rdfsearch.ranking.completion import Completions
from rdfsearch.ranking.text_weight import fit_text_weight
from rdfsearch.understanding.phrasebook import Phrasebook

FORMAT = 1  # raise it when the fields of a build or its repertoire, or their meaning, change; they are then made again
TRAINING_SAMPLES = 500


@dataclass
class Catalogue:
    graph: Graph
    labels: Labels
    scope: Scope
    features: Features
    texts: EntityTexts
    completions: Completions
    phrasebook: Phrasebook
    model: NoisyWitness
    text_weight: float

    @classmethod
    def of(
        cls, graph: Graph, wanted_class: str = "", progress: Callable[[str, float], None] = lambda *_: None
    ) -> "Catalogue":
        progress("Finding names", 0.0)
        labels = Labels.of(graph)
        scope = Scope.of(graph, labels, wanted_class)
        progress("Finding features", 0.15)
        paths, facts = walk(graph, labels, scope.entities)
        features = extract(graph, labels, len(scope.entities), paths, facts)
        progress("Indexing words", 0.45)
        texts = EntityTexts.of(graph, labels, scope.entities, paths, facts, features)
        completions = Completions.of(graph, labels, features)
        phrasebook = Phrasebook.of(graph, labels, features)
        progress("Training", 0.75)
        model = NoisyWitness.fit(features, sample_descriptions(features, TRAINING_SAMPLES, seed=0))
        text_weight = fit_text_weight(texts.keywords)
        return cls(graph, labels, scope, features, texts, completions, phrasebook, model, text_weight)

    def in_language(self, language: str) -> "Catalogue":
        """The same catalogue, naming and describing things in this language where the data has it."""
        wanted = language.partition("-")[0].lower()
        return self if wanted in ("", "en") else replace(self, labels=replace(self.labels, preferred=wanted))

    def node(self, entity: int) -> int:
        return int(self.scope.entities[entity])

    def entity_iri(self, entity: int) -> str:
        return iri_of(self.graph.terms[self.node(entity)])

    def entity_name(self, entity: int) -> str:
        return self.labels.name(self.graph, self.node(entity))

    def description(self, node: int) -> str:
        term = self.labels.description_of(self.graph, node)
        return "" if term == NONE else text_of(self.graph.terms[term]).strip()

    def picture_address(self, node: int) -> str | None:
        term = self.labels.picture[node]
        return None if term == NONE else web_address(self.graph.terms[term])

    def feature_id(self, feature: int) -> str:
        """A name that stays the same from build to build."""
        return (
            f"{self.features.facets[self.features.facet[feature]].key}.{self.graph.key(self.features.value[feature])}"
        )

    def feature_name(self, feature: int) -> str:
        value = self.features.value[feature]
        name = self.labels.name(self.graph, value)
        holders = self.features.holders[feature]
        if len(holders) > 1 and not self.labels.is_worded(self.graph, value):
            examples = holders[np.argsort(-self.features.detail[holders], kind="stable")[:2]]
            return "Like " + " and ".join(self.entity_name(entity) for entity in examples)
        return name[:1].upper() + name[1:] if name[1:].islower() else name
