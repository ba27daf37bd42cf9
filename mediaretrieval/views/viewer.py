"""An item's place in the list or the search that led to it, which its address holds."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from django.http import QueryDict
from django.urls import reverse

from kxsite.collections.browsing import PAGE_SIZE
from kxsite.collections.builds import NotReadyError
from mediaretrieval.forms import SearchForm
from mediaretrieval.models import Item, Library
from mediaretrieval.services import browse
from mediaretrieval.services.catalogue import catalogue_of
from mediaretrieval.views.browse_state import BrowseState
from mediaretrieval.views.search import search_as_asked


@dataclass(frozen=True)
class Place:
    number: int
    total: int
    previous: str
    next: str
    back: str


def place_of(item: Item, query: QueryDict) -> Place | None:
    """`within` is "search" or "list". Without it, the item is taken among all of the library's."""
    library, within = item.library, query.get("within")
    state, _ = BrowseState.read(query)
    ids = _found(library, query) if within == "search" else _listed(library, state).tolist()
    if item.pk not in ids:
        return None
    at, kept = ids.index(item.pk), {name: values for name, values in query.lists() if name not in ("page", "blocks")}

    def link(place: int) -> str:
        return reverse("libraries:item", args=[library.slug, ids[place]], query=kept) if 0 <= place < len(ids) else ""

    if within == "list":
        back = reverse("libraries:browse", args=[library.slug]) + state.query(page=at // PAGE_SIZE + 1)
    else:
        back = reverse("libraries:search", args=[library.slug], query={n: v for n, v in kept.items() if n != "within"})
    return Place(at + 1, len(ids), link(at - 1), link(at + 1), back)


def _listed(library: Library, state: BrowseState) -> np.ndarray:
    if state.parameters:
        return catalogue_of(library).listed(state.choice, state.sort)
    return browse.newest_first(library).ids  # the same, without having to read every item's tags


def _found(library: Library, query: QueryDict) -> list[int]:
    form = SearchForm(query)
    if form.is_valid():
        asked = form.cleaned_data
        like = browse.shown(library).filter(pk=asked["like"]).first() if asked["like"] else None
        with suppress(NotReadyError):
            found = search_as_asked(library, asked, like)
            grouped = [result for group in found.groups for result in group.results] + found.looser
            return [result.item.pk for result in (grouped if asked["view"] == "clusters" else found.results)]
    return []
