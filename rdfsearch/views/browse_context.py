"""The parts of the Browse page: chips, facets, the sort control and the table."""

import math
from dataclasses import replace
from typing import cast
from urllib.parse import urlencode

from kxsite.collections.browsing import (
    ALL_VALUES,
    VALUES_SHOWN,
    Cell,
    Chip,
    Column,
    Count,
    FacetList,
    Range,
    Row,
    SortControl,
    Table,
)
from kxsite.engine.text import units
from rdfsearch.engine.browsing.cells import columns_of, values_of
from rdfsearch.engine.browsing.order import MATCH, NAME, Order, places_in
from rdfsearch.engine.features.clues import Clue, Measure, Trait, either, exactly_between
from rdfsearch.engine.features.matrix import Facet
from rdfsearch.engine.graph.terms import is_code
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.explain import amount_text
from rdfsearch.views import search_context
from rdfsearch.views.browse_state import BrowseState
from rdfsearch.views.cards import Card
from rdfsearch.views.search_state import SearchState

OPEN_AT_FIRST = 4
VALUES_IN_CELL = 4


def chips(state: BrowseState) -> list[Chip]:
    """A photo selects nothing, so it has no chip here."""
    made = search_context.chips(state.search, with_replies=True)[bool(state.search.photo) :]
    layout = f"&{urlencode(state.layout)}" if state.layout else ""
    for chip in made:
        queries = chip.remove, chip.deny, chip.other
        chip.remove, chip.deny, chip.other = (query and query + layout for query in queries)
        chip.edit = ""
    return made


def facet_lists(state: BrowseState, opened: str, is_whole: bool) -> list[FacetList]:
    selection, made = state.selection, list[FacetList]()
    for facet in selection.facets:
        about, is_used = selection.index.features.facets[facet], bool(selection.choices_in(facet))
        if not (is_used or selection.is_recorded(facet)):
            continue
        found = FacetList(about.key, about.label, _link(state, state.search, about), about.group)
        found.is_open = is_used or about.key == opened or len(made) < OPEN_AT_FIRST
        if found.is_open and about.scale:
            _add_histogram(state, facet, found)
        elif found.is_open:
            _add_values(state, facet, found, is_whole and about.key == opened)
        made.append(found)
    return made


def sort_control(state: BrowseState) -> SortControl:
    choices = [(MATCH, "Best match")] if state.selection.keywords else []
    choices += [(NAME, "Name: A to Z"), (f"-{NAME}", "Name: Z to A")]
    for facet in columns_of(state.selection, state.order):
        about = state.search.index.features.facets[facet]
        ways = ("earliest first", "latest first") if about.is_year else ("lowest first", "highest first")
        up, down = ways if about.scale else ("first to last", "last to first")
        choices += [(about.key, f"{about.label}: {up}"), (f"-{about.key}", f"{about.label}: {down}")]
    return SortControl(choices, str(state.order), replace(state, sort=None).parameters)


def table(state: BrowseState, entities: list[int], cards: list[Card]) -> Table:
    facets, columns = state.search.index.features.facets, columns_of(state.selection, state.order)
    unsorted = replace(state, search=state.search.without_superlative())

    def column(by: str, label: str, is_numeric: bool = False) -> Column:
        direction = ("ascending", "descending")[state.order.descending] if state.order.by == by else ""
        url = replace(unsorted, sort=Order(by, direction == "ascending")).query
        return Column(by, label, url, direction, is_numeric)

    headings = [column(facets[facet].key, facets[facet].label, bool(facets[facet].scale)) for facet in columns]
    rows = [
        Row(
            card.name,
            card.url + card.back,
            [Cell(text, at.is_numeric) for text, at in zip(texts, headings, strict=True)],
        )
        for card, texts in zip(cards, _texts(state.search.index, entities, columns), strict=True)
    ]
    return Table([column(NAME, "Name"), *headings], rows)


def add_sorted_values(state: BrowseState, entities: list[int], cards: list[Card]) -> None:
    """A gallery that is sorted by a facet shows each card's value of it."""
    index = state.search.index
    if (facet := index.features.facet_by_key.get(state.order.by)) is None:
        return
    unit = index.features.facets[facet].unit
    for card, (text,) in zip(cards, _texts(index, entities, [facet]), strict=True):
        card.value = f"{text} {'' if is_code(unit) else units.symbol(unit)}".strip() if text else "Not recorded"


def _texts(index: DatasetIndex, entities: list[int], columns: list[int]) -> list[list[str]]:
    def text(facet: int, values: list[str | float]) -> str:
        if index.features.facets[facet].scale and values:
            values = [*index.features.numbers_written(facet, cast(list[float], values))]
        shown, rest = "; ".join(map(str, values[:VALUES_IN_CELL])), len(values) - VALUES_IN_CELL
        return f"{shown} and {rest:,} more" if rest > 0 else shown

    return [list(map(text, columns, values)) for values in values_of(index, entities, columns)]


def _add_values(state: BrowseState, facet: int, found: FacetList, is_whole: bool) -> None:
    index, rest, ticked = state.search.index, state.without(facet), state.selection.ticked(facet)
    about, whole = index.features.facets[facet], "&all=1" if is_whole else ""
    counts, found.more = state.selection.values(facet, ALL_VALUES if is_whole else VALUES_SHOWN)
    found.more_url = "" if is_whole else f"{found.url}&all=1"
    shown = list(counts)
    if is_whole:
        places, start = places_in(index, facet), index.features.of_facet(facet).start
        shown.sort(key=lambda feature: places[feature - start])
    for feature in shown:
        toggled = [each for each in ticked if each != feature] if feature in ticked else [*ticked, feature]
        search = _with(rest, either([Trait(facet, each) for each in toggled])) if toggled else rest
        url, name = _link(state, search, about) + whole, index.feature_name(feature)
        found.counts.append(Count(index.feature_id(feature), name, counts[feature], url, feature in ticked))


def _add_histogram(state: BrowseState, facet: int, found: FacetList) -> None:
    features, rest = state.search.index.features, state.without(facet)
    about, chosen = features.facets[facet], state.selection.choices_in(facet)
    bounds = [clue.bounds(features) for clue in chosen if isinstance(clue, Measure)]
    low, high = max((low for low, _ in bounds), default=-math.inf), min((high for _, high in bounds), default=math.inf)
    for number, bar in enumerate(state.selection.histogram(facet)):
        measure = exactly_between(facet, bar.low, bar.high)
        url = _link(state, rest if chosen == [measure] else _with(rest, measure), about)
        is_within = bool(bounds) and low <= bar.low and bar.high <= high
        name = amount_text(measure).replace("at least", "from")
        found.counts.append(Count(f"{about.key}-{number}", name.capitalize(), bar.entities, url, is_within))
    ends = ("" if math.isinf(end) else f"{end:.15g}" for end in (low, high))
    found.range = Range(next(ends), next(ends), [*state.parameters, ("open", about.key)])


def _with(search: SearchState, clue: Clue) -> SearchState:
    """Unlike `adding`, this keeps a denial or a wider clue that shares a value with it, as the counts do."""
    return replace(search, clues=(*search.clues, clue))


def _link(state: BrowseState, search: SearchState, about: Facet) -> str:
    return "?" + urlencode([*search.parameters, *state.layout, ("open", about.key)])
