"""A library's items by tag, cluster and date, as a gallery or a table."""

from dataclasses import replace
from hashlib import blake2b
from itertools import islice

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator, capfirst
from django.views.decorators.http import require_safe

from kxsite.access import public
from kxsite.collections import browsing
from kxsite.collections.browsing import ALL_VALUES, GALLERY, PAGE_SIZE, TABLE, VALUES_SHOWN, Chip, Count, FacetList
from mediaretrieval.engine.catalogue import TAG, Catalogue
from mediaretrieval.engine.dates import worded
from mediaretrieval.models import Item, Library
from mediaretrieval.services.browse import Listing
from mediaretrieval.services.builds import open_library
from mediaretrieval.services.catalogue import CLUSTER, FACETS, KIND, catalogue_of
from mediaretrieval.views.browse_state import DATE, DEFAULT_SORT, SORTS, BrowseState

KINDS = {Item.Kind.IMAGE.value: "Images", Item.Kind.PAGE.value: "Web pages"}


@public
@require_safe
def browse(request: HttpRequest, slug: str) -> HttpResponse:
    library = open_library(request, slug)
    catalogue, (state, problems) = catalogue_of(library), BrowseState.read(request.GET)
    typed, opened = " ".join(request.GET.get("typed", "").split()), request.GET.get("open", "")
    if tag := catalogue.spelling(TAG, typed):
        return redirect(request.path + (state if _is_chosen(state, TAG, tag) else state.toggled(TAG, tag)).query())
    listing = Listing(library, catalogue.listed(state.choice, state.sort))
    page = Paginator(listing, PAGE_SIZE).get_page(request.GET.get("page"))
    items, parts = list(page), _Parts(library, catalogue, state)
    context = {
        "library": library,
        "state": state,
        "problems": problems,
        "has_tags": bool(catalogue.values(TAG)),
        "unknown_tag": typed[:200],
        "chips": parts.chips(),
        "facets": parts.facets(whole=opened if "all" in request.GET else ""),
        "is_narrowing": bool(opened) and "page" not in request.GET,
        "sort": browsing.SortControl(list(SORTS.items()), state.sort, replace(state, sort=DEFAULT_SORT).parameters),
        "views": [
            browsing.Link(view.title(), replace(state, view=view).query(), view == state.view)
            for view in (GALLERY, TABLE)
        ],
        "table": _table(state, items) if state.view == TABLE else None,
        "items": items,
        "within": state.query(within="list"),
        "page": page,
    }
    return render(request, "libraries/browse.html", context)


class _Parts:
    def __init__(self, library: Library, catalogue: Catalogue, state: BrowseState) -> None:
        self.library, self.catalogue, self.state = library, catalogue, state

    def chips(self) -> list[Chip]:
        state, choice = self.state, self.state.choice
        chips = [
            Chip(FACETS[facet], name, remove=state.toggled(facet, value).query())
            for facet, values in choice.values.items()
            for value, name in self._names(facet, values).items()
        ]
        if choice.first or choice.last:
            chips.append(Chip("Date", _period(choice.first, choice.last), remove=state.between("", "").query()))
        return chips

    def facets(self, whole: str) -> list[FacetList]:
        varied = [facet for facet in FACETS if len(self.catalogue.values(facet)) > 1]
        return [
            each for each in [*(self._values(facet, facet == whole) for facet in varied), self._dates()] if each.counts
        ]

    def _values(self, facet: str, is_whole: bool) -> FacetList:
        state, counts = self.state, self.catalogue.counts(self.state.choice, facet)
        chosen = [self.catalogue.spelling(facet, value) or value for value in state.choice.values[facet]]
        listed = list(dict.fromkeys([*islice(counts, ALL_VALUES if is_whole else VALUES_SHOWN), *chosen]))
        kept = {"open": facet} | ({"all": "1"} if is_whole else {})
        found = FacetList(facet, FACETS[facet], state.query(open=facet), is_open=True)
        found.more = len(counts.keys() - listed)
        found.more_url = "" if is_whole else state.query(open=facet, all=1)
        for value, name in self._names(facet, listed).items():
            key = blake2b(value.encode(), digest_size=6).hexdigest()  # an id that a tag's own characters cannot break
            url = state.toggled(facet, value).query(**kept)
            found.counts.append(Count(f"{facet}-{key}", name, counts.get(value, 0), url, value in chosen))
        if is_whole:
            found.counts.sort(key=lambda count: count.name.casefold())
        return found

    def _dates(self) -> FacetList:
        state, choice = self.state, self.state.choice
        found = FacetList(DATE, "Date", state.query(open=DATE), is_open=True)
        found.range = browsing.Range(choice.first, choice.last, [*state.between("", "").parameters, ("open", DATE)])
        for period in self.catalogue.periods(choice):
            url = state.between(period.first, period.last).query(open=DATE)
            found.counts.append(Count(period.first, _period(period.first, period.last), period.count, url))
        return found

    def _names(self, facet: str, values: list[str]) -> dict[str, str]:
        if facet != CLUSTER:
            return {value: KINDS.get(value, value) if facet == KIND else value for value in values}
        # The name of a cluster that shows nothing may tell of unpublished items.
        clusters = self.library.clusters.filter(pk__in=[pk for pk in values if self.catalogue.spelling(CLUSTER, pk)])
        names = {str(cluster.pk): str(capfirst(cluster.name)) for cluster in clusters}
        return {pk: names.get(pk, "No longer here") for pk in values}


def _is_chosen(state: BrowseState, facet: str, value: str) -> bool:
    return value.casefold() in map(str.casefold, state.choice.values[facet])


def _period(first: str, last: str) -> str:
    if first and last:
        return worded(first) if first == last else f"{worded(first)} to {worded(last)}"
    return f"From {worded(first)}" if first else f"Up to {worded(last)}"


def _table(state: BrowseState, items: list[Item]) -> browsing.Table:
    def column(by: str) -> browsing.Column:
        direction = {by: "ascending", f"-{by}": "descending"}.get(state.sort, "")
        url = replace(state, sort=f"-{by}" if state.sort == by else by).query() if by in SORTS else ""
        return browsing.Column(by, by.title(), url, direction)

    texts = {
        "date": [item.worded_date for item in items],
        "description": [str(Truncator(item.description).chars(120)) for item in items],
        "tags": [", ".join(item.tags) for item in items],
        "credit": [item.credit for item in items],
    }
    filled = [by for by in texts if any(texts[by]) or by == state.sort.lstrip("-")]
    within = state.query(within="list")
    rows = [
        browsing.Row(
            item.title or item.name,
            item.get_absolute_url() + within,
            [browsing.Cell(texts[by][row]) for by in filled],
        )
        for row, item in enumerate(items)
    ]
    return browsing.Table(list(map(column, ["name", *filled])), rows)
