"""The words by which entities are found."""

import re
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kxsite.engine.arrays import Rows, Strings, distinct, pack, positions_in, unpack
from kxsite.engine.text.bm25 import Field, KeywordIndex
from kxsite.engine.text.words import folded, stemmer
from rdfsearch.engine.features.analysis import Analyzer
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.paths import Facts, Path
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.labels import NONE, Labels, name_links, ranks
from rdfsearch.engine.graph.tensor import Graph, copy_budget

NAME_WEIGHT = 2.5
DESCRIPTION_WEIGHT = 1.0
FEATURE_WEIGHT = 1.0
OTHER_WEIGHT = 0.5
USUAL_NAMES = 300  # a value with no more is never cut short; Wikidata has one in each language
_RECORD_NUMBER = re.compile(r"(?=.*\d)\S{3,40}(?: \S{1,20})?")

Pairs = tuple[np.ndarray, np.ndarray]  # entities and terms


@dataclass
class EntityTexts:
    keywords: KeywordIndex
    names: Strings  # folded and sorted
    named: Rows  # name → entities; a record number counts as a name
    spellings: Strings  # every word, for correcting typos

    @classmethod
    def of(
        cls, graph: Graph, analyzer: Analyzer, entities: np.ndarray, paths: list[Path], facts: Facts, features: Features
    ) -> "EntityTexts":
        labels = analyzer.labels
        names = names_of(labels, entities)
        other = _other_text(graph, entities, paths, facts)
        weighted = [
            (names, NAME_WEIGHT),
            (_literals(graph, entities, ranks(graph, vocabulary.description_rank) != NONE), DESCRIPTION_WEIGHT),
            (_feature_names(labels, features), FEATURE_WEIGHT),
            (other, OTHER_WEIGHT),
        ]
        used = np.concatenate([terms for (_, terms), _ in weighted])
        spellings = analyzer.tokens("spellings", used, lambda _, key: list(filter(str.isalpha, key.split())))
        is_record = np.bincount(other[1])[other[1]] == 1
        is_record &= ~graph.mask(_measured(facts, paths, features))[other[1]]
        records = other[0][is_record], other[1][is_record]
        keywords = _keywords(analyzer, len(entities), used, weighted)
        return cls(keywords, *_named(analyzer, names, records), spellings.vocabulary)

    def called(self, text: str) -> np.ndarray:
        """The entities that have exactly this name."""
        key = folded(text)
        row = self.names.find(key) if key else None
        return np.empty(0, np.int32) if row is None else self.named[row]

    def starting(self, text: str, limit: int) -> list[int]:
        """Some entities with a name that starts so."""
        key = folded(text)
        rows = self.names.starting(key)[:limit] if key else range(0)
        return list(dict.fromkeys(int(entity) for row in rows for entity in self.named[row][:limit]))[:limit]


def names_of(labels: Labels, nodes: np.ndarray) -> Pairs:
    """Each node's names, as (index into `nodes`, term). A node without any stands for the words in its IRI."""
    names = labels.names
    which, cells = names.gather_within(nodes, copy_budget(len(names.columns)) + USUAL_NAMES * len(nodes))
    nameless = np.flatnonzero(names.sizes[nodes] == 0)
    cut = np.flatnonzero(np.bincount(which, minlength=len(nodes)) < names.sizes[nodes])  # which keep their best name
    terms = [names.columns[cells], nodes[nameless], labels.label[nodes[cut]]]
    return np.concatenate([which, nameless, cut]), np.concatenate(terms)


def _keywords(analyzer: Analyzer, size: int, used: np.ndarray, weighted: list[tuple[Pairs, float]]) -> KeywordIndex:
    stem = stemmer()
    stems = analyzer.tokens("stems", used, lambda _, key: list(map(stem, key.split())))
    rows, ones = stems.rows, np.ones(len(stems.rows.columns), np.float32)
    counts = sparse.csr_array((ones, rows.columns, rows.offsets), shape=(len(rows), len(stems.vocabulary)))
    fields = (Field(owners, positions_in(stems.terms, terms), weight) for (owners, terms), weight in weighted)
    return KeywordIndex.of_counts(size, stems.vocabulary, ((each.counts(size, counts), each.weight) for each in fields))


def _named(analyzer: Analyzer, names: Pairs, records: Pairs) -> tuple[Strings, Rows]:
    """Of the `records`, only those count whose text looks like a record number."""
    numbers = analyzer.tokens("record numbers", records[1], lambda text, _: [""] * bool(_RECORD_NUMBER.fullmatch(text)))
    kept = numbers.of_terms(records[1])[0]
    owners, terms = (np.concatenate([own, more[kept]]) for own, more in zip(names, records, strict=True))
    keys = analyzer.tokens("names", terms, lambda _, key: [key])
    return keys.vocabulary, Rows.of(len(keys.vocabulary), *unpack(distinct(pack(keys.of_terms(terms)[1], owners))))


def _literals(graph: Graph, nodes: np.ndarray, wanted: np.ndarray) -> Pairs:
    which, statements = graph.about(nodes)
    kept = wanted[statements] & (graph.objects[statements] < graph.literal_count)
    return which[kept], graph.objects[statements[kept]]


def _feature_names(labels: Labels, features: Features) -> Pairs:
    owners, held = features.traits.gather(np.arange(features.entity_count))
    held = features.traits.columns[held]
    is_prose = [facet.is_description for facet in features.facets]
    wanted = ~np.array([facet.is_inverse for facet in features.facets], bool) & ~np.array(is_prose, bool)
    kept = wanted[features.facet[held]]
    owners, values = unpack(distinct(pack(owners[kept], features.value[held[kept]])))
    which, names = names_of(labels, values)
    return owners[which], names


def _measured(facts: Facts, paths: list[Path], features: Features) -> np.ndarray:
    """The literals that are amounts, which name nothing however unique they are."""
    numeric = {tuple(path) for facet in features.facets if facet.scale for path in facet.paths}
    return facts.values[np.array([path in numeric for path in paths])[facts.paths]]


def _other_text(graph: Graph, entities: np.ndarray, paths: list[Path], facts: Facts) -> Pairs:
    """Literals that are neither a name nor the description, and whatever else the nodes that hold names say."""
    is_description = np.array([len(path) == 1 and vocabulary.is_description(path[0]) for path in paths])
    other = facts.where((facts.values < graph.literal_count) & ~is_description[facts.paths])
    links = name_links(graph)
    links = links[graph.mask(entities)[graph.subjects[links]]]
    which, texts = _literals(graph, graph.objects[links], np.ones(len(graph), bool))
    owners = np.searchsorted(entities, graph.subjects[links[which]])
    return np.concatenate([other.entities, owners]), np.concatenate([other.values, texts])
