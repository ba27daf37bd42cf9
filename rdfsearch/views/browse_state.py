"""A list as its URL holds it: a search, and `sort`, `view` and `page`.

`open` is the facet that was last used, and `all` lists the whole of it. The forms send `typed`, `from.<facet>` and
`to.<facet>`, which become part of the search.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from urllib.parse import urlencode

import numpy as np
from django.http import QueryDict

from kxsite.collections.browsing import GALLERY, TABLE, Parameters
from rdfsearch.engine.browsing.intent import asks_for_list
from rdfsearch.engine.browsing.order import Order, in_order
from rdfsearch.engine.browsing.selection import Selection
from rdfsearch.engine.features.clues import Measure, exactly_between
from rdfsearch.engine.query.sentence import understand
from rdfsearch.views.replies import MAX_AMOUNT_LENGTH, amount_in
from rdfsearch.views.search_state import SearchState


@dataclass(frozen=True)
class BrowseState:
    search: SearchState
    sort: Order | None = None  # unless the words imply it
    view: str = GALLERY

    @classmethod
    def read(cls, search: SearchState, query: QueryDict) -> tuple["BrowseState", list[str]]:
        """The state, and what to tell the visitor about the parts that could not be used."""
        sort, view = Order.read(search.index, query.get("sort", "")), TABLE if query.get("view") == TABLE else GALLERY
        state, problems = cls(search.without_superlative() if sort else search, sort, view), []
        key = query.get("open", "")
        facet = search.index.features.facet_by_key.get(key)
        if facet is None or f"from.{key}" not in query:
            return state, []
        ends = []
        for name, otherwise in (("from", -math.inf), ("to", math.inf)):
            typed = query.get(f"{name}.{key}", "").strip()
            measure = amount_in(search.index, facet, typed) if typed else Measure(facet, otherwise, otherwise)
            if isinstance(measure, Measure) and measure.is_estimate:
                ends.append(measure.low)
            else:
                problems.append(f"“{typed[:MAX_AMOUNT_LENGTH]}” is not a number, so the range is as it was.")
        if problems:
            return state, problems
        rest = state.without(facet)
        is_open = all(map(math.isinf, ends))
        return replace(state, search=rest if is_open else rest.adding(exactly_between(facet, *sorted(ends)))), []

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.search.index, self.search.all_clues, self.search.sentence)

    @cached_property
    def order(self) -> Order:
        return self.sort or Order.implied(self.selection)

    @cached_property
    def entities(self) -> np.ndarray:
        return in_order(self.selection, self.order)

    def without(self, facet: int) -> SearchState:
        """The search without the facet's ticks or range."""
        return reduce(SearchState.without, self.selection.choices_in(facet), self.search)

    @property
    def layout(self) -> Parameters:
        return [*([("sort", str(self.sort))] if self.sort else []), *([("view", TABLE)] if self.view == TABLE else [])]

    @property
    def parameters(self) -> Parameters:
        return self.search.parameters + self.layout

    @property
    def query(self) -> str:
        return "?" + urlencode(self.parameters)


def matching_entities(search: SearchState) -> np.ndarray:
    """All that Browse lists for a search, in its order."""
    return BrowseState(search).entities


def opens_as_list(search: SearchState, typed: str) -> bool:
    """Whether the words that made a search ask for a list, and it has something in it."""
    return asks_for_list(search.index, understand(search.index, typed)) and BrowseState(search).selection.count > 0
