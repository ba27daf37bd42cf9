"""Two to four candidates in one table, with their differences first."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rdfsearch.engine.index.dataset_index import Catalogue
from rdfsearch.engine.index.facts import is_shown_facet, is_shown_value
from rdfsearch.engine.ranking.contrast import contrast
from rdfsearch.models import Dataset
from rdfsearch.views.cards import card_of
from rdfsearch.views.decorators import with_catalogue
from rdfsearch.views.search_state import SearchState

FEWEST, MOST = 2, 4
MOST_OFFERED = 24  # to choose from again, where there were too many


@with_catalogue
def side_by_side(request: HttpRequest, dataset: Dataset, catalogue: Catalogue) -> HttpResponse:
    state, problems = SearchState.read(catalogue, request.GET)
    asked = {key: _entity(catalogue, key) for key in list(dict.fromkeys(request.GET.getlist("e")))[:MOST_OFFERED]}
    chosen = {entity: key for key, entity in asked.items() if entity is not None}
    if None in asked.values():
        problems.append("A candidate in this link is no longer in the data, so it was left out.")
    columns = [
        {
            "card": card_of(dataset, catalogue, entity),
            "key": key,
            "without": "?"
            + urlencode([*(("e", other) for other in chosen.values() if other != key), *state.parameters]),
        }
        for entity, key in chosen.items()
    ]
    context: dict[str, Any] = {"dataset": dataset, "state": state, "problems": problems, "columns": columns}
    if FEWEST <= len(chosen) <= MOST:
        shows_value = partial(is_shown_value, catalogue)
        found = contrast(catalogue, list(chosen), state.all_clues, is_shown_facet, shows_value)
        context["sections"] = [
            ("What tells them apart", found.differing),
            ("Not recorded for all of them", found.partly_recorded),
            ("What they share", found.shared),
        ]
        context["has_differences"] = bool(found.differing)
    return render(request, "datasets/side_by_side.html", context | {"is_too_many": len(chosen) > MOST})


def _entity(catalogue: Catalogue, key: str) -> int | None:
    term = catalogue.graph.with_key(key)
    return None if term is None else catalogue.scope.entity_of(term)
