"""The fragments that the home page loads from every dataset at once."""

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from kxsite.access import public
from kxsite.collections import search
from kxsite.collections.search import CollectionResults
from rdfsearch.engine.ranking.coverage import query_coverage
from rdfsearch.engine.ranking.examples import examples as examples_of
from rdfsearch.models import Dataset
from rdfsearch.services.builds import open_dataset
from rdfsearch.services.search import search_dataset
from rdfsearch.views.browse_state import opens_as_list
from rdfsearch.views.cards import result_cards
from rdfsearch.views.decorators import language_of
from rdfsearch.views.search_context import list_url
from rdfsearch.views.search_state import SearchState

SHOWN = 3


@public
@require_safe
@vary_on_headers("HX-Request", "Accept-Language")
def matches(request: HttpRequest) -> HttpResponse:

    def search_one(dataset: Dataset, query: str) -> CollectionResults | None:
        dataset, index = open_dataset(request, dataset.slug)
        return _best_results(dataset, SearchState(index.in_language(language_of(request)), text=query))

    return search.show_results(request, Dataset.objects.visible_to(request.user), search_one, "datasets/findings.html")


@public
@require_safe
def examples(request: HttpRequest) -> HttpResponse:
    return search.show_examples(
        request,
        Dataset.objects.visible_to(request.user).exclude(build="").filter(build_revision__gte=F("withdrawal_revision")),
        version=lambda dataset: f"{dataset.key.hex}:{dataset.build}",
        examples_of=lambda dataset: examples_of(open_dataset(request, dataset.slug)[1]),
    )


def _best_results(dataset: Dataset, state: SearchState) -> CollectionResults | None:
    found = search_dataset(dataset, state.index, state.given, state.sentence, SHOWN)
    shares = query_coverage(state.index, found)
    best = search.NAMED if len(state.index.texts.called(state.text)) else max(shares, default=0)
    cards = result_cards(dataset, state, found)
    cards = [card for card, coverage in zip(cards, shares, strict=True) if search.is_relevant(coverage, max(shares))]
    corrected = found.sentence.text if found.sentence.corrections else ""
    if not cards:
        return None
    url = list_url(dataset, state) if opens_as_list(state, state.text) else dataset.get_absolute_url() + state.query
    return CollectionResults(dataset, best, cards, url, corrected)
