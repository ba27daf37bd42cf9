"""A page of a selection as a table."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from rdfsearch.engine.browsing.order import Order, places_in
from rdfsearch.engine.browsing.selection import Selection
from rdfsearch.engine.index.dataset_index import DatasetIndex


def columns_of(selection: Selection, order: Order) -> list[int]:
    """The facets that the selection has values for, after the one that it is sorted by."""
    columns = [facet for facet in selection.facets if selection.is_recorded(facet)]
    sorted_by = selection.index.features.facet_by_key.get(order.by)
    return columns if sorted_by is None else list(dict.fromkeys([sorted_by, *columns]))


def values_of(index: DatasetIndex, entities: Sequence[int], columns: Sequence[int]) -> list[list[list[str | float]]]:
    """For each entity and column, its numbers or the names of its values, in the order that they are sorted by."""
    features, wanted = index.features, set(columns)
    name_of = cache(index.feature_name)
    places = cache(lambda facet: places_in(index, facet))
    rows = []
    for entity in entities:
        stated = features.first_in_each_facet(features.stated(entity))
        stated = stated[features.listed[stated]]
        held = defaultdict(list)
        for facet, feature in zip(features.facet[stated].tolist(), stated.tolist(), strict=True):
            held[facet].append(feature)
        cells: dict[int, Sequence[str | float]] = dict(features.numbers_of(entity))
        for facet in wanted.intersection(held):
            own, start = held[facet], features.of_facet(facet).start
            if len(own) > 1:  # putting a facet's values in order takes long where each entity has its own
                own = [feature for _, feature in sorted((places(facet)[feature - start], feature) for feature in own)]
            cells[facet] = list(map(name_of, own))
        rows.append([list(cells.get(facet, ())) for facet in columns])
    return rows
