"""An entity's own page."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rdfsearch.engine.features.clues import Trait
from rdfsearch.engine.graph.records import notes_about, pages_about
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.index.facts import is_shown_facet, is_shown_value
from rdfsearch.engine.parsers.shares import with_share
from rdfsearch.engine.ranking.related import containing_names, similar
from rdfsearch.models import Dataset
from rdfsearch.views.cards import card_of
from rdfsearch.views.decorators import entity_or_404, visitor_page
from rdfsearch.views.search_state import SearchState

SIMILAR = 6
# For the libraries, in a URL.
NAMES_SENT, OTHER_NAMES_SENT, MAX_NAME_LENGTH = 8, 20, 100

VALUES_SHOWN = 60


@dataclass(frozen=True)
class Value:
    name: str
    url: str = ""
    share: float = 1.0


@visitor_page
def entity(request: HttpRequest, dataset: Dataset, index: DatasetIndex, key: str) -> HttpResponse:
    number = entity_or_404(index, key)
    graph, labels, node = index.graph, index.labels, index.node(number)
    context = {
        "dataset": dataset,
        "key": key,
        "card": card_of(dataset, index, number),
        "other_names": labels.other_names(graph, node)[1:VALUES_SHOWN],
        "facts": facts_of(dataset, index, number),
        "names_query": _names_query(index, number),
        "notes": notes_about(index.shown, labels, node),
        "pages": pages_about(index.shown, labels, node),
        "similar": [card_of(dataset, index, other) for other in similar(index, number, SIMILAR).tolist()],
    }
    return render(request, "datasets/entity.html", context)


def facts_of(dataset: Dataset, index: DatasetIndex, entity: int) -> list[tuple[str, list[Value]]]:
    features = index.features
    numbers = features.numbers_of(entity)
    by_facet = {
        facet: list(map(Value, features.numbers_written(facet, numbers[facet][:VALUES_SHOWN]))) for facet in numbers
    }
    for feature in features.first_in_each_facet(features.stated(entity)).tolist():
        values = by_facet.setdefault(int(features.facet[feature]), [])
        if len(values) < VALUES_SHOWN and is_shown_value(index, feature):
            share = features.share(entity, feature)
            values.append(Value(with_share(index.feature_name(feature), share), _url(dataset, index, feature), share))
    by_label: dict[str, dict[str, Value]] = {}
    for facet, values in sorted(by_facet.items()):
        if values and is_shown_facet(about := features.facets[facet]):
            by_label.setdefault(about.label, {}).update((value.name, value) for value in values)
    return [
        (label, sorted(values.values(), key=lambda value: (-value.share, value.name)))
        for label, values in by_label.items()
    ]


def _names_query(index: DatasetIndex, number: int) -> str:
    others = index.labels.other_names(index.graph, index.node(number))
    names = [name for name in [index.entity_name(number), *others] if len(name) <= MAX_NAME_LENGTH][:NAMES_SENT]
    longer = [name for name in containing_names(index, number, names) if len(name) <= MAX_NAME_LENGTH]
    return urlencode({"name": names, "not": longer[:OTHER_NAMES_SENT]}, doseq=True)


def _url(dataset: Dataset, index: DatasetIndex, feature: int) -> str:
    if (other := index.scope.entity_of(int(index.features.value[feature]))) is not None:
        return card_of(dataset, index, other).url
    if not index.features.listed[feature]:
        return ""
    search = SearchState(index, (Trait(int(index.features.facet[feature]), feature),))
    return dataset.get_absolute_url() + search.query
