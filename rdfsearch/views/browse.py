"""All that matches a search exactly, as a gallery, a table or a spreadsheet."""

from dataclasses import replace
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from kxsite.collections.browsing import GALLERY, PAGE_SIZE, TABLE, Link
from kxsite.collections.exports import download
from rdfsearch.engine.browsing.cells import columns_of
from rdfsearch.engine.export.table import entities_csv
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset
from rdfsearch.views import browse_context
from rdfsearch.views.browse_state import BrowseState
from rdfsearch.views.cards import card_of, linked_back
from rdfsearch.views.decorators import visitor_page
from rdfsearch.views.search_context import ways_to_look
from rdfsearch.views.search_state import SearchState


@visitor_page
def browse(request: HttpRequest, dataset: Dataset, index: DatasetIndex) -> HttpResponse:
    state, problems = _read(index, request)
    opened = request.GET.get("open", "")
    if not problems and ("typed" in request.GET or f"from.{opened}" in request.GET):
        # The pager adds to the address, which must not hold what a form sent.
        return redirect(f"{request.path}?{urlencode(state.parameters + [('open', opened)] * bool(opened))}".rstrip("?"))
    page = Paginator(state.entities, PAGE_SIZE).get_page(request.GET.get("page"))
    entities = [int(entity) for entity in page]
    address = request.path + state.query + (f"&page={page.number}" if page.has_previous() else "")
    cards = linked_back([card_of(dataset, index, entity) for entity in entities], address)
    if state.view == GALLERY:
        browse_context.add_sorted_values(state, entities, cards)
    context = {
        "dataset": dataset,
        "state": state.search,
        "listing": state,
        "problems": problems,
        "ways": ways_to_look(dataset, state.search, is_browsing=True),
        "as_typed": replace(state, search=replace(state.search, correct=False)).query,
        "chips": browse_context.chips(state),
        "facets": browse_context.facet_lists(state, opened, "all" in request.GET),
        "is_narrowing": bool(opened) and "page" not in request.GET,
        "sort": browse_context.sort_control(state),
        "views": [Link(view.title(), replace(state, view=view).query, view == state.view) for view in (GALLERY, TABLE)],
        "table": browse_context.table(state, entities, cards) if state.view == TABLE else None,
        "cards": cards,
        "page": page,
    }
    return render(request, "datasets/browse.html", context)


@visitor_page
def spreadsheet(request: HttpRequest, dataset: Dataset, index: DatasetIndex) -> StreamingHttpResponse:
    state, _ = _read(index, request)
    rows = entities_csv(index, state.entities.tolist(), columns_of(state.selection, state.order))
    return download(rows, dataset.slug, "csv")


def _read(index: DatasetIndex, request: HttpRequest) -> tuple[BrowseState, list[str]]:
    search, problems = SearchState.read(index, request.GET)
    state, more_problems = BrowseState.read(search, request.GET)
    return state, problems + more_problems
