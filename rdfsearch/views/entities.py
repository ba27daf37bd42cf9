"""An entity's own page."""

from urllib.parse import urlencode

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from rdfsearch.catalogue import Catalogue
from rdfsearch.graph.records import notes_about, pages_about
from rdfsearch.models import Dataset
from rdfsearch.pictures import picture_key, picture_path
from rdfsearch.ranking.namesakes import namesakes
from rdfsearch.ranking.similarity import similar
from rdfsearch.views.cards import card_of
from rdfsearch.views.facts import VALUES_SHOWN, facts_of
from rdfsearch.views.opening import with_catalogue

SIMILAR = 6
# For the libraries, in a URL.
NAMES_SENT, NAMESAKES_SENT, LONGEST_NAME = 8, 20, 100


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
