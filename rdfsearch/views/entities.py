"""An entity's own page."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rdfsearch.engine.features.clues import Trait
from rdfsearch.engine.graph.records import notes_about, pages_about
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.index.facts import is_shown_facet, is_shown_value
from rdfsearch.engine.parsers.shares import with_share
from rdfsearch.engine.ranking.contrast import Cell, contrast
from rdfsearch.engine.ranking.related import containing_names, similar
from rdfsearch.models import Dataset
from rdfsearch.views.cards import Card, card_of
from rdfsearch.views.decorators import entity_or_404, visitor_page
from rdfsearch.views.pictures import Figure, figures_of
from rdfsearch.views.search_state import SearchState

SIMILAR, DIFFERENCES, VALUES_CONTRASTED = 6, 3, 3
# For the libraries, in a URL.
NAMES_SENT, OTHER_NAMES_SENT, MAX_NAME_LENGTH = 8, 20, 100

VALUES_SHOWN = 60


@dataclass(frozen=True)
class Value:
    name: str
    url: str = ""
    share: float = 1.0


@dataclass
class LookAlike:
    card: Card
    differences: list[tuple[str, str, str]]  # the facet, the look-alike's values, and this entity's

    @property
    def picture(self) -> Figure | None:
        return self.card.picture


@visitor_page
def entity(request: HttpRequest, dataset: Dataset, index: DatasetIndex, key: str) -> HttpResponse:
    number = entity_or_404(index, key)
    graph, labels, node = index.graph, index.labels, index.node(number)
    card, back = card_of(dataset, index, number), request.GET.get("back", "")
    context = {
        "dataset": dataset,
        "key": key,
        "card": card,
        "figures": figures_of(dataset, index, node),
        "back": back if back.startswith(dataset.get_absolute_url()) and back.isprintable() else "",
        "other_names": [name for name in labels.other_names(graph, node)[:VALUES_SHOWN] if name != card.subtitle],
        "facts": [(heading, list(rows.items())) for heading, rows in facts_of(dataset, index, number).items()],
        "names_query": _names_query(index, number),
        "notes": notes_about(index.shown, labels, node),
        "pages": pages_about(index.shown, labels, node),
        "similar": [_look_alike(dataset, index, number, other) for other in similar(index, number, SIMILAR).tolist()],
    }
    return render(request, "datasets/entity.html", context)


def facts_of(dataset: Dataset, index: DatasetIndex, entity: int) -> dict[str, dict[str, list[Value]]]:
    """By heading and then by facet, in the curator's order."""
    features = index.features
    numbers = features.numbers_of(entity)
    by_facet = {
        facet: list(map(Value, features.numbers_written(facet, numbers[facet][:VALUES_SHOWN]))) for facet in numbers
    }
    for feature in features.first_in_each_facet(features.stated(entity)).tolist():
        values = by_facet.setdefault(int(features.facet[feature]), [])
        if len(values) < VALUES_SHOWN and is_shown_value(index, feature):
            share = features.share(entity, feature)
            values.append(Value(with_share(index.feature_name(feature), share), _url(dataset, index, feature), share))
    found: dict[str, dict[str, list[Value]]] = {}
    for facet in features.in_order:
        if by_facet.get(facet) and is_shown_facet(about := features.facets[facet]):
            values = found.setdefault(about.group, {}).setdefault(about.label, [])
            by_name = {value.name: value for value in [*values, *by_facet[facet]]}
            values[:] = sorted(by_name.values(), key=lambda value: (-value.share, value.name))
    return found


def _look_alike(dataset: Dataset, index: DatasetIndex, entity: int, other: int) -> LookAlike:
    def words(cell: Cell) -> str:
        values = cell.distinct + cell.shared
        return ", ".join(values[:VALUES_CONTRASTED]) + ("…" if values[VALUES_CONTRASTED:] else "")

    ease = {facet.label: facet.ease for facet in index.features.facets if facet.askable}
    rows = [row for row in contrast(index, [other, entity]).differing if row.label in ease]
    rows.sort(key=lambda row: -row.telling * ease[row.label])
    differences = [(row.label, words(row.cells[0]), words(row.cells[1])) for row in rows[:DIFFERENCES]]
    return LookAlike(card_of(dataset, index, other), differences)


def _names_query(index: DatasetIndex, number: int) -> str:
    others = index.labels.other_names(index.graph, index.node(number))
    names = [name for name in [index.entity_name(number), *others] if len(name) <= MAX_NAME_LENGTH][:NAMES_SENT]
    longer = [name for name in containing_names(index, number, names) if len(name) <= MAX_NAME_LENGTH]
    return urlencode({"name": names, "not": longer[:OTHER_NAMES_SENT]}, doseq=True)


def _url(dataset: Dataset, index: DatasetIndex, feature: int) -> str:
    if (other := index.scope.entity_of(int(index.features.value[feature]))) is not None:
        return card_of(dataset, index, other).url
    if not index.features.listed[feature]:
        return ""
    search = SearchState(index, (Trait(int(index.features.facet[feature]), feature),))
    return dataset.get_absolute_url() + search.query


@visitor_page
def preview(request: HttpRequest, dataset: Dataset, index: DatasetIndex, key: str) -> HttpResponse:
    """What a client of the reconciliation service shows in a frame."""
    card = card_of(dataset, index, entity_or_404(index, key))
    return render(request, "datasets/preview.html", {"dataset": dataset, "card": card})
