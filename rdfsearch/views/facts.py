"""Which of an entity's facets and values a page shows, and where each value leads."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.catalogue import Catalogue
from rdfsearch.features.matrix import Facet
from rdfsearch.graph import vocabulary
from rdfsearch.graph.labels import NONE
from rdfsearch.graph.terms import is_code, is_literal, web_address
from rdfsearch.models import Dataset
from rdfsearch.ranking.description import Trait
from rdfsearch.views.cards import card_of
from rdfsearch.views.state import SearchState

VALUES_SHOWN = 60


@dataclass(frozen=True)
class Value:
    name: str
    url: str = ""


def facts_of(dataset: Dataset, catalogue: Catalogue, entity: int) -> list[tuple[str, list[Value]]]:
    features = catalogue.features
    numbers = features.numbers_of(entity)
    by_facet = {facet: list(map(Value, features.numbers_written(facet, numbers[facet]))) for facet in numbers}
    for feature in features.traits[entity][features.traits.values_of(entity)].tolist():
        values = by_facet.setdefault(int(features.facet[feature]), [])
        if len(values) < VALUES_SHOWN and is_shown_value(catalogue, feature):
            values.append(Value(catalogue.feature_name(feature), _url(dataset, catalogue, feature)))
    by_label: dict[str, dict[str, Value]] = {}
    for facet, values in sorted(by_facet.items()):
        if values and is_shown_facet(about := features.facets[facet]):
            by_label.setdefault(about.label, {}).update((value.name, value) for value in values)
    return [(label, sorted(values.values(), key=lambda value: value.name)) for label, values in by_label.items()]


def is_shown_facet(facet: Facet) -> bool:
    is_said_elsewhere = vocabulary.description_rank(facet.paths[0][0]) is not None
    is_trivial = facet.paths[0] == [vocabulary.TYPE] or facet.is_inverse
    return not is_code(facet.label) and not is_said_elsewhere and (facet.askable or not is_trivial)


def is_shown_value(catalogue: Catalogue, feature: int) -> bool:
    term = int(catalogue.features.value[feature])
    if catalogue.features.listed[feature] or catalogue.scope.entity_of(term) is not None:
        return True
    if is_literal(spelling := catalogue.graph.terms[term]):
        return not web_address(spelling)
    # An unlabelled node with statements of its own only leads to values, which have their own rows.
    is_stepping_stone = catalogue.labels.label[term] == NONE and len(catalogue.graph.about(np.array([term]))[1])
    return catalogue.labels.is_worded(catalogue.graph, term) and not is_stepping_stone


def _url(dataset: Dataset, catalogue: Catalogue, feature: int) -> str:
    if (other := catalogue.scope.entity_of(int(catalogue.features.value[feature]))) is not None:
        return card_of(dataset, catalogue, other).url
    if not catalogue.features.listed[feature]:
        return ""
    search = SearchState(catalogue, (Trait(int(catalogue.features.facet[feature]), feature),))
    return dataset.get_absolute_url() + search.query
