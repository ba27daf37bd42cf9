"""The JSON API for browsing a dataset."""

import math
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Router
from ninja.errors import HttpError

from kxsite.collections.exports import download
from rdfsearch.api import schemas
from rdfsearch.api.features import clue_of, facets_called, understood
from rdfsearch.engine.browsing.cells import columns_of, values_of
from rdfsearch.engine.browsing.order import Order, in_order
from rdfsearch.engine.browsing.selection import Selection
from rdfsearch.engine.export.table import entities_csv
from rdfsearch.engine.features.clues import Clue, Measure, Trait, either, exactly_between
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.sentence import understand
from rdfsearch.engine.ranking.search import all_clues
from rdfsearch.services.builds import open_dataset

router = Router(tags=["datasets"], auth=None)


@router.post("/{slug:slug}/browse", response=schemas.BrowseOut)
def browse(request: HttpRequest, slug: str, query: schemas.BrowseIn) -> dict[str, Any]:
    """List all that matches exactly, with counts. Values of one facet are alternatives, and all facets must agree."""
    selection, order = _select(open_dataset(request, slug)[1], query)
    index, columns = selection.index, columns_of(selection, order)
    entities = in_order(selection, order)[query.offset : query.offset + query.limit].tolist()
    keys = [index.features.facets[facet].key for facet in columns]
    counted = selection.facets if query.facets is None else [_facet(index, name) for name in query.facets]
    return {
        "count": selection.count,
        "items": [
            {
                "iri": index.entity_iri(entity),
                "label": index.entity_name(entity),
                "values": {key: cell for key, cell in zip(keys, cells, strict=True) if cell},
            }
            for entity, cells in zip(entities, values_of(index, entities, columns), strict=True)
        ],
        "facets": [_counts(selection, facet, query.values) for facet in dict.fromkeys(counted)],
        "sort": str(order),
        "understood": [understood(index, clue) for clue in selection.sentence.clues],
        "keywords": selection.keywords,
        "unused_words": selection.unused_words,
        "corrections": dict(selection.sentence.corrections),
    }


@router.post("/{slug:slug}/browse.csv")
def browse_csv(request: HttpRequest, slug: str, query: schemas.SelectionIn) -> StreamingHttpResponse:
    """The whole of that list as a spreadsheet, in its order."""
    selection, order = _select(open_dataset(request, slug)[1], query)
    rows = entities_csv(selection.index, in_order(selection, order).tolist(), columns_of(selection, order))
    return download(rows, slug, "csv")


def _select(index: DatasetIndex, query: schemas.SelectionIn) -> tuple[Selection, Order]:
    index = index.in_language(query.language)
    sentence = understand(index, query.text, query.correct)
    selection = Selection(index, all_clues(_filters(index, query.features), sentence), sentence)
    if not query.sort:
        return selection, Order.implied(selection)
    if order := Order.read(index, query.sort):
        return selection, order
    facet = _facet(index, query.sort.removeprefix("-"))
    return selection, Order(index.features.facets[facet].key, query.sort.startswith("-"))


def _filters(index: DatasetIndex, features: list[schemas.FeatureIn]) -> list[Clue]:
    """A search passes over a feature that the data lacks. Here that would list what was not asked for."""
    clues: list[Clue] = []
    alternatives: dict[int, list[Trait]] = {}
    for position, given in enumerate(features):
        if (clue := clue_of(index, given)) is None:
            raise HttpError(422, f"This dataset does not have the feature at position {position}.")
        if isinstance(clue, Measure):
            clues.append(replace(exactly_between(clue.facet, clue.low, clue.high), absent=clue.absent))
        elif clue.absent:
            clues.append(clue)
        else:
            alternatives.setdefault(clue.facet, []).append(clue)
    return [*clues, *map(either, alternatives.values())]


def _facet(index: DatasetIndex, name: str) -> int:
    if not (found := facets_called(index, name)):
        raise HttpError(422, f"This dataset has no facet {name!r}.")
    return found[0]


def _counts(selection: Selection, facet: int, most: int) -> dict[str, Any]:
    index = selection.index
    about = index.features.facets[facet]
    found: dict[str, Any] = {"id": about.key, "label": about.label}
    if about.scale:
        bins = selection.histogram(facet)
        return found | {"histogram": [{"min": _end(low), "max": _end(high), "count": n} for low, high, n in bins]}
    (counts, more), ticked = selection.values(facet, most), selection.ticked(facet)
    values = [
        {"id": index.feature_id(each), "label": index.feature_name(each), "count": count, "chosen": each in ticked}
        for each, count in counts.items()
    ]
    return found | {"values": values, "more": more}


def _end(bound: float) -> float | None:
    return None if math.isinf(bound) else bound
