"""An entity's own page."""

from dataclasses import dataclass

import numpy as np
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from rdfsearch.catalogue import Catalogue
from rdfsearch.features.numbers import written
from rdfsearch.graph import vocabulary
from rdfsearch.graph.labels import NONE
from rdfsearch.graph.records import notes_about, pages_about
from rdfsearch.graph.terms import is_code, is_literal, web_address
from rdfsearch.models import Dataset
from rdfsearch.pictures import picture_key, picture_path
from rdfsearch.ranking.description import Trait
from rdfsearch.ranking.similarity import similar
from rdfsearch.views.cards import card_of
from rdfsearch.views.opening import with_catalogue
from rdfsearch.views.state import SearchState

SIMILAR = 6
VALUES_SHOWN = 60


@dataclass(frozen=True)
class Value:
    name: str
    url: str = ""


@with_catalogue
def entity(request: HttpRequest, dataset: Dataset, catalogue: Catalogue, key: str) -> HttpResponse:
    number = _entity_with_key(catalogue, key)
    graph, labels, node = catalogue.graph, catalogue.labels, catalogue.node(number)
    context = {
        "dataset": dataset,
        "key": key,
        "card": card_of(dataset, catalogue, number),
        "other_names": labels.other_names(graph, node)[1:VALUES_SHOWN],
        "facts": _facts(dataset, catalogue, number),
        "notes": notes_about(graph, labels, node),
        "pages": pages_about(graph, labels, node),
        "similar": [card_of(dataset, catalogue, other) for other in similar(catalogue, number, SIMILAR).tolist()],
    }
    return render(request, "datasets/entity.html", context)


@cache_control(private=True, max_age=3600)
@with_catalogue
def picture(request: HttpRequest, dataset: Dataset, catalogue: Catalogue, key: str) -> FileResponse:
    address = catalogue.picture_address(catalogue.node(_entity_with_key(catalogue, key)))
    if address is None or not (path := picture_path(dataset, picture_key(address))).exists():
        raise Http404
    return FileResponse(path.open("rb"), content_type="image/webp")


def _entity_with_key(catalogue: Catalogue, key: str) -> int:
    term = catalogue.graph.with_key(key)
    if term is None or (number := catalogue.scope.entity_of(term)) is None:
        raise Http404
    return number


def _facts(dataset: Dataset, catalogue: Catalogue, number: int) -> list[tuple[str, list[Value]]]:
    features = catalogue.features
    by_facet = {facet: [Value(written(n)) for n in numbers] for facet, numbers in features.numbers_of(number).items()}
    for feature in features.traits[number][features.traits.values_of(number)].tolist():
        values = by_facet.setdefault(int(features.facet[feature]), [])
        if len(values) < VALUES_SHOWN and (value := _value(dataset, catalogue, feature)):
            values.append(value)
    by_label: dict[str, dict[str, Value]] = {}
    for facet, values in sorted(by_facet.items()):
        about = features.facets[facet]
        is_said_elsewhere = vocabulary.description_rank(about.paths[0][0]) is not None
        is_trivial = about.paths[0] == [vocabulary.TYPE] or about.is_inverse
        if values and not is_code(about.label) and not is_said_elsewhere and (about.askable or not is_trivial):
            by_label.setdefault(about.label, {}).update((value.name, value) for value in values)
    return [(label, sorted(values.values(), key=lambda value: value.name)) for label, values in by_label.items()]


def _value(dataset: Dataset, catalogue: Catalogue, feature: int) -> Value | None:
    term, name = int(catalogue.features.value[feature]), catalogue.feature_name(feature)
    spelling = catalogue.graph.terms[term]
    if (other := catalogue.scope.entity_of(term)) is not None:
        return Value(name, card_of(dataset, catalogue, other).url)
    if catalogue.features.listed[feature]:
        search = SearchState(catalogue, (Trait(int(catalogue.features.facet[feature]), feature),))
        return Value(name, dataset.get_absolute_url() + search.query)
    if is_literal(spelling):
        return None if web_address(spelling) else Value(name)
    # An unlabelled node with statements of its own only leads to values, which have their own rows.
    is_stepping_stone = catalogue.labels.label[term] == NONE and len(catalogue.graph.about(np.array([term]))[1])
    return Value(name) if catalogue.labels.is_worded(catalogue.graph, term) and not is_stepping_stone else None
