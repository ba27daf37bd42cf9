"""Entities as a spreadsheet: a row each, and a column for each facet."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from kxsite.engine.formats.csv_writer import Verbatim, csv_chunks
from kxsite.engine.formats.table_reader import MAX_COLUMNS
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.graph.labels import NONE, OTHER_LANGUAGE
from rdfsearch.engine.graph.terms import iri_of, is_code, is_literal, text_of
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.shares import with_share

MAX_FACETS = MAX_COLUMNS - 4  # beside the names, the description and the IRI; the least useful facets come last
VALUES_REMEMBERED = 20_000
_TYPED_VALUE = re.compile(
    r'"(-?(0|[1-9]\d{0,14})(\.\d+)?|true|false|\d{4}-\d\d-\d\d)"\^\^<http://www\.w3\.org/2001/XMLSchema#(?!string)\w+>'
)


def entities_csv(index: DatasetIndex, entities: Sequence[int], facets: Sequence[int] | None = None) -> Iterator[str]:
    """With a column for each of the given facets, or else for all that the entities have."""
    return csv_chunks(_rows(index, entities, filled_facets(index, entities) if facets is None else facets))


def _rows(index: DatasetIndex, entities: Sequence[int], facets: Sequence[int]) -> Iterator[list[str]]:
    features = index.features
    words = lru_cache(VALUES_REMEMBERED)(partial(value_text, index))
    yield _header([features.facets[at].label for at in facets])
    for entity in entities:
        values: dict[int, list[str]] = defaultdict(list)
        for facet, terms in terms_of(index, entity).items():
            texts = (
                _with_shares(features, entity, facet, terms, words) if features.has_shares[facet] else map(words, terms)
            )
            values[facet] = [text for text in dict.fromkeys(texts) if text]
        for facet, numbers in features.numbers_of(entity).items():
            written: list[str] = [Verbatim.number(number) for number in numbers]
            is_span = features.facets[facet].has_spans and len(numbers) == 2
            values[facet] = values[facet] or ([" to ".join(written)] if is_span else written)
        cells = {facet: texts[0] if len(texts) == 1 else "; ".join(texts) for facet, texts in values.items()}
        node = index.node(entity)
        yield [
            index.entity_name(entity),
            "; ".join(index.labels.other_names(index.graph, node, most=None)),
            index.description(node),
            *(cells.get(facet, "") for facet in facets),
            index.entity_iri(entity) if node < index.graph.first_blank else "",
        ]


def _with_shares(
    features: Features, entity: int, facet: int, terms: list[int], words: Callable[[int], str]
) -> list[str]:
    held = features.traits[entity]
    shares = {features.value[at]: features.share(entity, at) for at in held[features.facet[held] == facet].tolist()}
    commonest_first = sorted(terms, key=lambda term: -shares[term])
    return [with_share(words(term), shares[term]) for term in commonest_first if words(term)]


def filled_facets(index: DatasetIndex, entities: Sequence[int]) -> list[int]:
    """Those in which one of the entities has a value that can be written."""
    features = index.features
    is_wanted = np.zeros(features.entity_count, bool)
    is_wanted[entities] = True

    def is_filled(facet: int) -> bool:
        if not is_wanted[features.known[facet]].any():
            return False
        held = (at for at in features.of_facet(facet) if is_wanted[features.postings[at]].any())
        return bool(features.facets[facet].scale) or any(value_text(index, int(features.value[at])) for at in held)

    useful = [at for at, facet in enumerate(features.facets) if facet.is_informative and is_filled(at)][:MAX_FACETS]
    return sorted(useful, key={facet: place for place, facet in enumerate(features.in_order)}.__getitem__)


def _header(labels: list[str]) -> list[str]:
    """A label that is already a heading gets a number, before its unit."""
    taken = {"name": "Name", "other names": "Other names", "description": "Description", "iri": "IRI"}
    repeats: dict[str, int] = defaultdict(lambda: 1)
    for heading in labels:
        name, bracket, unit = heading.partition(" (")
        while heading.casefold() in taken:
            repeats[name] += 1
            heading = f"{name} {repeats[name]}{bracket}{unit}"
        taken[heading.casefold()] = heading
    last = taken.pop("iri")
    return [*taken.values(), last]


def terms_of(index: DatasetIndex, entity: int) -> dict[int, list[int]]:
    """By facet, the values without translations. Dates are whole, though a facet keeps only years.

    The broader values follow the stated ones, as a table has no other way to say that one implies the other.
    """
    features, graph = index.features, index.graph
    held = features.traits[entity][np.argsort(~features.traits.values_of(entity), kind="stable")]
    found: dict[int, list[int]] = defaultdict(list)
    for facet, term in zip(features.facet[held].tolist(), features.value[held].tolist(), strict=True):
        found[facet].append(term)
    for facet in features.numbers_of(entity):
        if features.facets[facet].is_year:
            found[facet] = [term for path in features.facets[facet].paths for term in _along(index, entity, path)]

    def is_foreign(term: int) -> bool:
        return term < graph.literal_count and bool(index.labels.language[term] == OTHER_LANGUAGE)

    return {facet: [term for term in terms if not is_foreign(term)] or terms for facet, terms in found.items()}


def _along(index: DatasetIndex, entity: int, path: list[str]) -> list[int]:
    """The ends of a path of forward steps. Any other path has none."""
    graph, nodes = index.graph, np.array([index.node(entity)])
    for step in path:
        said = graph.about(nodes)[1]
        is_step = [graph.used_predicates[predicate] == step for predicate in graph.predicates[said].tolist()]
        nodes = graph.objects[said[np.array(is_step, bool)]]
    return nodes.tolist()


def value_text(index: DatasetIndex, term: int) -> str:
    """Nothing for an unlabelled blank node: it only leads to values, which have their own columns."""
    graph, labels = index.graph, index.labels
    spelling = graph.terms[term]
    if is_literal(spelling):
        return Verbatim(typed[1]) if (typed := _TYPED_VALUE.fullmatch(spelling)) else text_of(spelling).strip()
    is_labelled = labels.label[term] != NONE
    if not is_labelled and term >= graph.first_blank and index.scope.entity_of(term) is None:
        return ""
    name = labels.name(graph, term)
    return name if is_labelled or not is_code(name) else iri_of(spelling)
