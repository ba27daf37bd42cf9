"""The search page and its fragments."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRedirect, push_url

from kxsite.access import public
from kxsite.collections.builds import NotReadyError
from kxsite.collections.readiness import why_unready
from kxsite.engine.arrays import best
from kxsite.engine.formats.images import PhotoError
from kxsite.engine.text.query import MAX_QUERY_LENGTH
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.search import Answer
from rdfsearch.engine.ranking.sparql import exact_query
from rdfsearch.models import Dataset
from rdfsearch.services.builds import open_dataset
from rdfsearch.services.pictures import TRIED_PER_PICTURE, copies_of
from rdfsearch.services.search import has_photo_search, photo_prior_of, search_dataset, what_is_missing
from rdfsearch.views import search_context
from rdfsearch.views.browse_state import opens_as_list
from rdfsearch.views.cards import card_of, linked_back, result_cards
from rdfsearch.views.decorators import visitor_page
from rdfsearch.views.key import key_panel
from rdfsearch.views.search_state import MAX_RESULTS, PAGE, SearchState

SUGGESTIONS, NAMES = 8, 3
ALL_VALUES = 300
EXAMPLES = 12


@public
@require_safe
@vary_on_headers("HX-Request")
def dataset_list(request: HttpRequest) -> HttpResponse:
    template = "datasets/list.html" if "HX-Request" in request.headers else "datasets/index.html"
    datasets = Dataset.objects.visible_to(request.user)
    reasons = why_unready(dataset for dataset in datasets if not dataset.build)
    return render(request, template, {"datasets": [(dataset, reasons.get(dataset)) for dataset in datasets]})


@vary_on_headers("HX-Target")
@visitor_page
def search(request: HttpRequest, dataset: Dataset, index: DatasetIndex) -> HttpResponse:
    state, problems = SearchState.read(index, request.GET)
    if _opens_as_list(request, state):
        address = search_context.list_url(dataset, state)
        return HttpResponseClientRedirect(address) if "HX-Request" in request.headers else redirect(address)
    context: dict[str, Any] = {"dataset": dataset, "state": state, "problems": problems}
    context |= {"ways": search_context.ways_to_look(dataset, state)}
    context |= {"chips": search_context.chips(state), "groups": search_context.groups(state)}
    context |= {"takes_photos": has_photo_search(dataset), "why_not_name": request.GET.get("why-not", "")[:200]}
    found = search_dataset(dataset, index, state.given, state.sentence, state.limit, photo_prior=state.photo_prior)
    context |= {"key": key_panel(dataset, state, found, goes_on="go-on" in request.GET)}
    context |= {"typed_amount": next((request.GET[name] for name in request.GET if name.startswith("amount.")), "")}
    if state.is_empty:
        context |= _invitation(dataset, state)
    else:
        context |= _results(dataset, state, found) | {
            "why_not": search_context.why_not(dataset, state, found, context["why_not_name"])
        }
    if request.headers.get("HX-Target") != "finder":
        return render(request, "datasets/search.html", context)
    fragment = render(request, "datasets/finder.html", context | {"is_fragment": True})
    return push_url(fragment, request.path + state.query.rstrip("?"))


@visitor_page
def suggestions(request: HttpRequest, dataset: Dataset, index: DatasetIndex) -> HttpResponse:
    """Completes what follows the last comma. Picking a completion also takes in what came before it."""
    query = request.GET.copy()
    typed = query.get("typed", "")[:MAX_QUERY_LENGTH].strip()
    query["typed"], _, last = typed.rpartition(",")
    state, _problems = SearchState.read(index, query)
    features = index.completions.complete(index.features, last, SUGGESTIONS).tolist() if last.strip() else []
    offered = (search_context.option(state, feature, len(index.features.postings[feature])) for feature in features)
    options = [found for found in offered if not found.chosen]
    starting = [entity for entity in index.texts.starting(typed, 2 * NAMES) if entity not in index.stubs]
    named = [card_of(dataset, index, entity) for entity in starting[:NAMES]]
    context = {"dataset": dataset, "options": options, "named": named, "typed": typed}
    return render(request, "datasets/suggestions.html", context | {"as_words": state.with_typed(last).query})


@visitor_page
def facet_values(request: HttpRequest, dataset: Dataset, index: DatasetIndex, key: str) -> HttpResponse:
    if (facet := index.features.facet_by_key.get(key)) is None:
        raise Http404
    state, _ = SearchState.read(index, request.GET)
    context = {"dataset": dataset, "group": search_context.group(state, facet, ALL_VALUES), "is_whole": True}
    return render(request, "datasets/options.html", context)


@public
@csrf_exempt  # a search changes nothing; it is a POST only so that it can carry a photo
@require_POST
def identify(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        dataset, index = open_dataset(request, slug)
    except NotReadyError as error:
        return redirect(error.collection)
    state, _ = SearchState.read(index, request.GET)
    try:
        photo = request.FILES.get("photo")
        state = replace(state, photo=photo_prior_of(dataset, photo.read() if photo else b"").token(index))
    except (NotReadyError, PhotoError) as error:
        messages.error(request, str(error))
    return redirect(dataset.get_absolute_url() + state.query)


def _opens_as_list(request: HttpRequest, state: SearchState) -> bool:
    """Only the words that start a search decide, so that whoever switches to Identify stays there."""
    return list(request.GET) == ["typed"] and opens_as_list(state, request.GET["typed"][:MAX_QUERY_LENGTH])


def _results(dataset: Dataset, state: SearchState, found: Answer) -> dict[str, Any]:
    has_more = state.limit < min(found.found, MAX_RESULTS)
    cards = linked_back(result_cards(dataset, state, found), dataset.get_absolute_url() + state.query)
    return {
        "cards": cards,
        "found": found,
        "mistake": search_context.mistake(dataset, state, found),
        "none_of_these": search_context.none_of_these(found),
        "as_typed": replace(state, correct=False).query,
        "missing": what_is_missing(dataset) if state.sentence.rest else "",
        "exact": state.exact.count if found.clues else 0,
        "exact_list": search_context.list_url(dataset, state.without_words()),
        "is_cut_short": not has_more and found.found > state.limit,
        "sparql": exact_query(state.index, found.clues) if found.clues else "",
        "more": replace(state, limit=state.limit + PAGE).query if has_more else "",
    }


def _invitation(dataset: Dataset, state: SearchState) -> dict[str, Any]:
    """Before anything is asked: the best-described entities, and those with a picture first."""
    index = state.index
    examples = best(index.features.detail, TRIED_PER_PICTURE * EXAMPLES).tolist()
    examples.sort(key=lambda entity: not copies_of(dataset, index, index.node(entity)))
    return {"examples": [card_of(dataset, index, entity) for entity in examples[:EXAMPLES]]}
