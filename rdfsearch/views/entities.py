"""An entity's own page."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from rdfsearch.engine.features.clues import Trait
from rdfsearch.engine.graph.records import notes_about, pages_about
from rdfsearch.engine.index.dataset_index import Catalogue
from rdfsearch.engine.index.facts import is_shown_facet, is_shown_value
from rdfsearch.engine.ranking.related import namesakes, similar
from rdfsearch.models import Dataset
from rdfsearch.services.pictures import picture_key, picture_path
from rdfsearch.views.cards import card_of
from rdfsearch.views.decorators import with_catalogue
from rdfsearch.views.search_state import SearchState

SIMILAR = 6
# For the libraries, in a URL.
NAMES_SENT, NAMESAKES_SENT, LONGEST_NAME = 8, 20, 100

VALUES_SHOWN = 60


@with_catalogue
def entity(request: HttpRequest, dataset: Dataset, catalogue: Catalogue, key: str) -> HttpResponse:
    number = _entity_with_key(catalogue, key)
    graph, labels, node = catalogue.graph, catalogue.labels, catalogue.node(number)
    context = {
        "dataset": dataset,
        "key": key,
        "card": card_of(dataset, catalogue, number),
        "other_names": labels.other_names(graph, node)[1:VALUES_SHOWN],
        "facts": facts_of(dataset, catalogue, number),
        "names_query": _names_query(catalogue, number),
        "notes": notes_about(catalogue.shown, labels, node),
        "pages": pages_about(catalogue.shown, labels, node),
        "similar": [card_of(dataset, catalogue, other) for other in similar(catalogue, number, SIMILAR).tolist()],
    }
    return render(request, "datasets/entity.html", context)


@cache_control(private=True, max_age=3600)
@with_catalogue
def picture(request: HttpRequest, dataset: Dataset, catalogue: Catalogue, key: str) -> FileResponse:
    """Of an entity or a feature."""
    node = catalogue.graph.with_key(key)
    address = None if node is None else catalogue.picture_address(node)
    if address is None or not (path := picture_path(dataset, picture_key(address))).exists():
        raise Http404
    return FileResponse(path.open("rb"), content_type="image/webp")


def _entity_with_key(catalogue: Catalogue, key: str) -> int:
    term = catalogue.graph.with_key(key)
    if term is None or (number := catalogue.scope.entity_of(term)) is None:
        raise Http404
    return number


def _names_query(catalogue: Catalogue, number: int) -> str:
    others = catalogue.labels.other_names(catalogue.graph, catalogue.node(number))
    names = [name for name in [catalogue.entity_name(number), *others] if len(name) <= LONGEST_NAME][:NAMES_SENT]
    longer = [name for name in namesakes(catalogue, number, names) if len(name) <= LONGEST_NAME]
    return urlencode({"name": names, "not": longer[:NAMESAKES_SENT]}, doseq=True)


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


def _url(dataset: Dataset, catalogue: Catalogue, feature: int) -> str:
    if (other := catalogue.scope.entity_of(int(catalogue.features.value[feature]))) is not None:
        return card_of(dataset, catalogue, other).url
    if not catalogue.features.listed[feature]:
        return ""
    search = SearchState(catalogue, (Trait(int(catalogue.features.facet[feature]), feature),))
    return dataset.get_absolute_url() + search.query
