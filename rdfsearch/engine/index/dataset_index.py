"""A dataset's build: everything that searching and showing it needs, made from its graph."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version

import numpy as np

from kxsite import __version__
from rdfsearch.engine.classifiers.noisy_channel import NoisyChannel
from rdfsearch.engine.classifiers.simulation import fitting_queries
from rdfsearch.engine.classifiers.visitors import DEFAULT_RATES, ErrorRates
from rdfsearch.engine.features.analysis import Analyzer, Tokens
from rdfsearch.engine.features.asking import feature_of, translate
from rdfsearch.engine.features.clues import Trait
from rdfsearch.engine.features.duplicates import duplicate_stubs
from rdfsearch.engine.features.extraction import extract
from rdfsearch.engine.features.inputs import FeatureInputs
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.overrides import without_hidden_paths, without_hidden_values
from rdfsearch.engine.features.paths import walk
from rdfsearch.engine.features.texts import EntityTexts
from rdfsearch.engine.graph.classes import Scope
from rdfsearch.engine.graph.curation import (
    DEFINITION,
    FACET,
    MERGED_INTO,
    ORDER,
    TRANSLATION,
    Curation,
    feature_node,
)
from rdfsearch.engine.graph.labels import NONE, Labels
from rdfsearch.engine.graph.shares import Shares
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import iri_of, is_literal, language_of, shown_text
from rdfsearch.engine.index.completions import Completions
from rdfsearch.engine.index.depictions import Depictions
from rdfsearch.engine.index.gazetteer import Gazetteer
from rdfsearch.engine.index.owners import Owners
from rdfsearch.engine.index.text_weight import fit_text_weight

FORMAT = 6  # raise it when the fields of a build or its model set, or their meaning, change; they are then made again
_TRUTH = {"true": "Yes", "false": "No"}


@dataclass
class DatasetIndex:
    graph: Graph  # with the statements that curate it
    labels: Labels
    scope: Scope
    features: Features
    texts: EntityTexts
    completions: Completions
    gazetteer: Gazetteer
    model: NoisyChannel
    text_weight: float
    stubs: np.ndarray  # entities that only repeat another, and so are never a result
    depictions: Depictions
    # Only for the next build.
    tokens: list[Tokens]
    feature_inputs: str  # their digest
    software: str  # the releases that made it
    error_rates: ErrorRates = DEFAULT_RATES

    @classmethod
    def of(
        cls,
        graph: Graph,
        wanted_class: str = "",
        progress: Callable[[str, float], None] = lambda *_: None,
        columns: Sequence[str] = (),
        earlier: "DatasetIndex | None" = None,
    ) -> "DatasetIndex":
        """`columns` are the predicates of the tables' columns, in their order.

        An `earlier` index only saves work: the result is the same without it.
        """
        progress("Finding names", 0.0)
        software = f"KX {__version__}, PyStemmer {version('PyStemmer')}"
        earlier = earlier if earlier and earlier.software == software else None
        curation = Curation.of(graph)
        data = curation.data(graph)
        labels = Labels.of(data)
        scope = Scope.of(data, labels, wanted_class)
        progress("Finding features", 0.15)
        paths, facts = walk(data, labels, scope.entities)
        facts = without_hidden_paths(curation, paths, facts)
        inputs = FeatureInputs(data, labels, len(scope.entities), paths, facts, curation, Shares.of(graph), columns)
        digest = inputs.digest()
        if earlier and earlier.feature_inputs == digest:
            features = inputs.renumbered(earlier.features, earlier.graph)
        else:
            features = extract(inputs)
        progress("Indexing words", 0.45)
        shown, facts = curation.shown(data), without_hidden_values(data, curation, features, paths, facts)
        labels = curation.describing(shown, curation.renaming(data, labels))
        analyzer = Analyzer(graph, labels, earlier.graph, earlier.tokens) if earlier else Analyzer(graph, labels)
        with ThreadPoolExecutor(1) as pool:  # numpy's work takes another core, while Python reads the words on this one
            model = pool.submit(_fitted_model, features, earlier)
            stubs = pool.submit(duplicate_stubs, graph, labels, scope.entities, features)
            texts = EntityTexts.of(shown, analyzer, scope.entities, paths, facts, features)
            text_weight = pool.submit(fit_text_weight, texts.keywords)
            completions, gazetteer = Completions.of(analyzer, features), Gazetteer.of(analyzer, features)
            progress("Training", 0.75)
        tokens, repeated = analyzer.found, stubs.result()
        del analyzer, inputs  # they hold much memory
        owners = Owners(graph, labels, scope.entities, features, texts, repeated)
        pictures = Depictions.of(graph, shown, curation, owners)
        searching = texts, completions, gazetteer, model.result(), text_weight.result()
        return cls(graph, labels, scope, features, *searching, repeated, pictures, tokens, digest, software)

    def in_language(self, language: str) -> "DatasetIndex":
        """The same index, naming and describing things in this language where the data has it."""
        wanted = language.partition("-")[0].lower()
        if wanted in ("", "en"):
            return self
        translated = replace(self, labels=replace(self.labels, preferred=wanted))
        # Or each request would work these out again.
        translated.curation, translated.shown, translated.feature_nodes = self.curation, self.shown, self.feature_nodes
        if wanted in self.languages:
            translated._untranslated_features, translated.features = self.features, copy(self.features)
            translated.features.facets = [translate(self.curation, facet, wanted) for facet in self.features.facets]
        return translated

    def in_english(self) -> "DatasetIndex":
        """For whatever must not depend on the visitor's language."""
        if not self.labels.preferred:
            return self
        return replace(self, labels=replace(self.labels, preferred=""), features=self._untranslated_features)

    @cached_property
    def _untranslated_features(self) -> Features:
        """`in_language` sets this where it translates the facets."""
        return self.features

    @cached_property
    def curation(self) -> Curation:
        return Curation.of(self.graph)

    @cached_property
    def languages(self) -> set[str]:
        """That the key's questions have been translated into."""
        texts = (
            term for node in self.curation.facets() for terms in self.curation.said[node].values() for term in terms
        )
        return {language_of(term).partition("-")[0] for term in texts if is_literal(term)}

    @cached_property
    def feature_nodes(self) -> dict[int, list[str]]:
        """The nodes by which curation speaks of each feature: its own, and then those of values merged into it."""
        found: dict[int, list[str]] = {}
        for node in sorted(self.curation.said, key=lambda node: MERGED_INTO in self.curation.said[node]):
            if FACET in self.curation.said[node] and (at := feature_of(self.graph, self.features, node)) is not None:
                found.setdefault(at, []).append(node)
        return found

    @cached_property
    def owners(self) -> Owners:
        return Owners(self.graph, self.labels, self.scope.entities, self.features, self.texts, self.stubs)

    @cached_property
    def shares(self) -> Shares:
        return Shares.of(self.graph)

    @cached_property
    def shown(self) -> Graph:
        """The graph for pages that quote statements: the data, less what hidden properties state."""
        return self.curation.shown(self.curation.data(self.graph))

    @cached_property
    def prose_share(self) -> float:
        """Up to 1, for a dataset in which half of the entities have a description."""
        described = np.count_nonzero(self.labels.description[self.scope.entities] != NONE)
        return min(1.0, 2 * described / self.searchable_count)

    @property
    def searchable_count(self) -> int:
        """How many entities can be a result."""
        return self.features.entity_count - len(self.stubs)

    def node(self, entity: int) -> int:
        return int(self.scope.entities[entity])

    def entity_by_key(self, key: str) -> int | None:
        """The key is the entity's part of an address."""
        term = self.graph.with_key(key)
        return None if term is None else self.scope.entity_of(term)

    def entity_key(self, entity: int) -> str:
        return self.graph.key(self.node(entity))

    def entity_iri(self, entity: int) -> str:
        return iri_of(self.graph.terms[self.node(entity)])

    def entity_name(self, entity: int) -> str:
        return self.labels.name(self.graph, self.node(entity))

    def description(self, node: int) -> str:
        term = self.labels.description_of(self.graph, node)
        return "" if term == NONE else shown_text(self.graph.terms[term]).strip()

    def definition(self, feature: int) -> str:
        nodes, said = self.feature_nodes.get(feature, []), self.curation.text
        own = said(nodes, DEFINITION, self.labels.preferred) or said(nodes, DEFINITION)
        return own or self.description(self.features.value[feature])

    def place_of(self, feature: int) -> int | None:
        """Among its facet's values, if the key gives them an order."""
        return self.curation.number(self.feature_nodes.get(feature, []), ORDER)

    def credit(self, depiction: int) -> tuple[str, str]:
        return self.depictions.credit(depiction, self.shown, self.curation)

    def feature_id(self, feature: int) -> str:
        """A name that stays the same from build to build."""
        return (
            f"{self.features.facets[self.features.facet[feature]].key}.{self.graph.key(self.features.value[feature])}"
        )

    def feature_node(self, feature: int) -> str:
        """By which curation speaks of it."""
        facet = self.features.facets[self.features.facet[feature]]
        return feature_node(facet.key, self.graph.terms[self.features.value[feature]])

    def clue_id(self, trait: Trait) -> str:
        """The ids of the features that satisfy it, joined by `~`."""
        return "~".join(map(self.feature_id, trait.features))

    def feature_name(self, feature: int) -> str:
        value = self.features.value[feature]
        name = self.labels.name(self.graph, value)
        if self.labels.preferred:
            name = self.curation.text(self.feature_nodes.get(feature, []), TRANSLATION, self.labels.preferred) or name
        if name.lower() in _TRUTH:
            return _TRUTH[name.lower()]
        entities = self.features.postings[feature]
        if len(entities) > 1 and not self.labels.is_worded(self.graph, value):
            examples = entities[np.argsort(-self.features.detail[entities], kind="stable")[:2]]
            return "Like " + " and ".join(self.entity_name(entity) for entity in examples)
        return name[:1].upper() + name[1:] if name[1:].islower() else name


def _fitted_model(features: Features, earlier: DatasetIndex | None) -> NoisyChannel:
    if earlier and features.trains_like(earlier.features):
        return earlier.model
    return NoisyChannel.fit(features, fitting_queries(features, seed=0))
