"""Two to four candidates in one table, with their differences first."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.contrast import contrast
from rdfsearch.models import Dataset
from rdfsearch.views.cards import card_of
from rdfsearch.views.decorators import visitor_page
from rdfsearch.views.search_state import SearchState

MIN_COMPARED, MAX_COMPARED = 2, 4
MAX_OFFERED = 24  # to choose from again, where there were too many


@visitor_page
def side_by_side(request: HttpRequest, dataset: Dataset, index: DatasetIndex) -> HttpResponse:
    state, problems = SearchState.read(index, request.GET)
    asked = {key: index.entity_by_key(key) for key in list(dict.fromkeys(request.GET.getlist("e")))[:MAX_OFFERED]}
    chosen = {entity: key for key, entity in asked.items() if entity is not None}
    if None in asked.values():
        problems.append("A candidate in this link is no longer in the data, so it was left out.")
    columns = [
        {
            "card": card_of(dataset, index, entity),
            "key": key,
            "without": "?"
            + urlencode([*(("e", other) for other in chosen.values() if other != key), *state.parameters]),
        }
        for entity, key in chosen.items()
    ]
    context: dict[str, Any] = {"dataset": dataset, "state": state, "problems": problems, "columns": columns}
    if MIN_COMPARED <= len(chosen) <= MAX_COMPARED:
        found = contrast(index, list(chosen), state.all_clues)
        context["sections"] = [
            ("What tells them apart", found.differing),
            ("Not recorded for all of them", found.partly_recorded),
            ("What they share", found.shared),
        ]
        context["has_differences"] = bool(found.differing)
    return render(request, "datasets/side_by_side.html", context | {"is_too_many": len(chosen) > MAX_COMPARED})
