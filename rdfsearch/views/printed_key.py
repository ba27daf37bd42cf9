"""A numbered key to print, for the whole dataset or for what a search selects."""

import math
from dataclasses import dataclass
from functools import cache, partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kxsite.web.addresses import absolute_url
from rdfsearch.engine.export.single_access import MAX_TAXA, Couplet, Lead, single_access_key, well_described
from rdfsearch.engine.features.clues import Measure, Trait
from rdfsearch.engine.features.numbers import written
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.explain import clue_parts, within_sentence
from rdfsearch.models import Dataset
from rdfsearch.views.browse_state import matching_entities
from rdfsearch.views.cards import Card, card_of
from rdfsearch.views.decorators import visitor_page
from rdfsearch.views.key import Option, options_of
from rdfsearch.views.pictures import Figure, first_figure
from rdfsearch.views.search_state import SearchState

PICTURED_VALUES = 8  # in a lead


@dataclass
class PrintedLead:
    text: str
    values: list[Option]  # those with a picture
    onward: int
    taxa: list[Card]


@dataclass
class PrintedCouplet:
    number: int
    reached_from: int
    question: str
    leads: list[PrintedLead]


@dataclass
class Note:
    """What would be repeated under every couplet about a facet."""

    question: str
    hint: str
    picture: Figure | None
    values: list[Option]  # those with a definition


@visitor_page
def printed_key(request: HttpRequest, dataset: Dataset, index: DatasetIndex) -> HttpResponse:
    state, problems = SearchState.read(index, request.GET)
    entities = matching_entities(state)
    said = [": ".join(filter(None, clue_parts(index, clue))) for clue in state.all_clues]
    context = {"dataset": dataset, "state": state, "problems": problems, "count": len(entities), "most": MAX_TAXA}
    context |= {"selection": [*said, *([f"“{state.sentence.rest}”"] if state.sentence.rest else [])]}
    if len(entities) <= MAX_TAXA:
        printer = _Printer(dataset, index)
        keyed = well_described(index.features, sorted(entities.tolist()))
        key = single_access_key(index.features, keyed)
        context |= {"left_out": sorted(map(index.entity_name, set(entities.tolist()).difference(keyed)))}
        couplets, notes = list(map(printer.couplet, key)), printer.notes(key)
        context |= {"couplets": couplets, "notes": notes, "credits": _credits(couplets, notes)}
        context |= {"address": absolute_url(request, dataset.get_absolute_url())}
    return render(request, "datasets/printed_key.html", context)


class _Printer:
    def __init__(self, dataset: Dataset, index: DatasetIndex) -> None:
        self.dataset, self.index = dataset, index
        self.card = cache(partial(card_of, dataset, index))
        self.options = cache(self._options)

    def couplet(self, couplet: Couplet) -> PrintedCouplet:
        leads = list(map(self._lead, couplet.leads))
        return PrintedCouplet(couplet.number, couplet.reached_from, self._question(couplet.facet), leads)

    def notes(self, key: list[Couplet]) -> list[Note]:
        index, notes = self.index, []
        used: dict[int, set[int]] = {couplet.facet: set() for couplet in key}
        for clue in (lead.clue for couplet in key for lead in couplet.leads if isinstance(lead.clue, Trait)):
            used[clue.facet].update(clue.features)
        for facet in filter(used.__contains__, index.features.in_order):
            picture = first_figure(self.dataset, index, index.owners.of_facet(facet))
            values = [value for value in self.options(facet, tuple(sorted(used[facet]))) if value.definition]
            notes.append(Note(self._question(facet), index.features.facets[facet].hint, picture, values))
        return [note for note in notes if note.hint or note.picture or note.values]

    def _question(self, facet: int) -> str:
        about = self.index.features.facets[facet]
        return about.wording or about.label_without_unit

    def _options(self, facet: int, features: tuple[int, ...]) -> list[Option]:
        return options_of(self.dataset, self.index, [Trait(facet, feature) for feature in features])

    def _lead(self, lead: Lead) -> PrintedLead:
        taxa = [] if lead.couplet else sorted(map(self.card, lead.entities), key=lambda card: card.name)
        onward = lead.couplet.number if lead.couplet else 0
        if isinstance(clue := lead.clue, Measure):
            return PrintedLead(self._amount(clue), [], onward, taxa)
        assert clue
        values = self.options(clue.facet, tuple(sorted(clue.features)))
        names = [values[0].name, *(within_sentence(value.name) for value in values[1:])]
        separator = "; " if any("," in name or " or " in name for name in names) else ", "
        text = (" or " if separator == ", " else "; or ").join(filter(None, [separator.join(names[:-1]), names[-1]]))
        pictured = [value for value in values if value.picture] if len(values) <= PICTURED_VALUES else []
        return PrintedLead(text, pictured, onward, taxa)

    def _amount(self, measure: Measure) -> str:
        facet, is_below = self.index.features.facets[measure.facet], math.isinf(measure.low)
        amount = f"{written(measure.high if is_below else measure.low)} {facet.unit}".strip()
        below, above = ("Before {}", "{} or later") if facet.is_year else ("Less than {}", "{} or more")
        return (below if is_below else above).format(amount)


def _credits(couplets: list[PrintedCouplet], notes: list[Note]) -> dict[str, list[str]]:
    """For each credit, what its pictures show."""
    shown = [(note.question, note.picture) for note in notes]
    for lead in (lead for couplet in couplets for lead in couplet.leads):
        shown += [(value.name, value.picture) for value in lead.values] + [(it.name, it.picture) for it in lead.taxa]
    credits: dict[str, set[str]] = {}
    for name, picture in shown:
        if picture and picture.attribution:
            credits.setdefault(picture.attribution, set()).add(name)
    is_one_source = len({picture.attribution for _, picture in shown if picture}) == 1
    return {credit: ["All pictures"] if is_one_source else sorted(names) for credit, names in credits.items()}
