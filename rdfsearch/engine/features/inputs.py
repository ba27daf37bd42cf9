"""What features are made from, and using an earlier build's again if they were made from the same."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

import numpy as np

from kxsite.engine.arrays import Rows
from rdfsearch.engine.features.aliases import canonical_values
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.overrides import named_values
from rdfsearch.engine.features.paths import Facts, Path
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import Curation
from rdfsearch.engine.graph.labels import NONE, Labels, has_text, ranks
from rdfsearch.engine.graph.shares import Shares
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import MAX_VALUE_BYTES


@dataclass
class FeatureInputs:
    """All that `extract` may read. Prose, and names other than labels, are taken out."""

    graph: Graph
    labels: Labels  # the data's own, so that a curator's name for a value never parts it from its aliases
    entity_count: int
    paths: list[Path]
    facts: Facts
    curation: Curation
    shares: Shares
    columns: Sequence[str] = ()  # the predicates of the tables' columns, in their order
    canonical: np.ndarray = field(init=False)  # term → its canonical alias

    def __post_init__(self) -> None:
        graph = self.graph
        is_literal = np.arange(len(graph.terms)) < graph.literal_count
        is_prose = is_literal & (np.diff(graph.terms.offsets) > MAX_VALUE_BYTES)
        is_empty = is_literal & ~has_text(graph)  # unknown, as no statement is
        is_name = is_literal[graph.objects] & (ranks(graph, vocabulary.name_rank) != NONE)
        self.graph = graph.where(~is_name & ~is_prose[graph.objects])
        self.facts = self.facts.where(~(is_prose | is_empty)[self.facts.values])
        self.canonical = canonical_values(graph, self.labels, self.facts.values, named_values(graph, self.curation))

    def digest(self) -> str:
        """It stays the same when other terms come or go, although that renumbers every later one."""
        graph, facts, shares, label = self.graph, self.facts, self.shares, self.labels.label
        labelled, aliases = np.flatnonzero(label != NONE), np.flatnonzero(self.canonical != np.arange(len(label)))
        terms = [graph.subjects, graph.predicates, graph.objects, facts.values, facts.subjects]
        terms += [labelled, label[labelled], aliases, self.canonical[aliases]]
        terms += [shares.subjects, shares.predicates, shares.objects]
        is_used = graph.mask(np.concatenate(terms))
        rank = np.cumsum(is_used, dtype=np.int32)
        arrays = [graph.keys[is_used], facts.entities, facts.paths, shares.shares, *map(rank.take, terms)]
        plain = self.entity_count, self.paths, self.curation.said, list(self.columns), list(map(len, arrays))
        digest = sha256(json.dumps(plain).encode())
        for array in arrays:
            digest.update(array.data)
        return digest.hexdigest()

    def renumbered(self, features: Features, their_graph: Graph) -> Features:
        """Features whose inputs had the same digest. Terms are sorted in both graphs, so rows stay in order."""
        numbers, merged, spellings = their_graph.numbers_in(self.graph), features.merged, features.spellings
        return replace(
            features,
            value=numbers[features.value],
            canonical=self.canonical,
            merged=Rows(merged.offsets, numbers[merged.columns], numbers[merged.values]),
            spellings=replace(spellings, columns=numbers[spellings.columns]),
        )
