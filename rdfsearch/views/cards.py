"""An entity as a list shows it."""

import zlib
from dataclasses import dataclass, field
from textwrap import shorten
from urllib.parse import urlencode

from django.urls import reverse

from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.explain import MatchStatus, clue_name
from rdfsearch.engine.ranking.search import Answer
from rdfsearch.models import Dataset
from rdfsearch.views.pictures import Figure, first_figure
from rdfsearch.views.search_state import SearchState

PLACEHOLDER_TINTS = 6
SUMMARY_LENGTH = 150
ALIKE = -5.0  # log odds below the entity that is most like a photo


@dataclass
class Card:
    name: str
    subtitle: str
    description: str
    url: str
    picture: Figure | None
    key: str
    back: str = ""  # for after `url`
    value: str = ""  # of the facet that its list is sorted by
    probability: float = 0.0
    reasons: list[tuple[str, str]] = field(default_factory=list)  # a match status, and what it is about

    @property
    def summary(self) -> str:
        return shorten(self.description[: 2 * SUMMARY_LENGTH], SUMMARY_LENGTH, placeholder="…")

    @property
    def initial(self) -> str:
        return next((letter.upper() for letter in self.name if letter.isalnum()), "·")

    @property
    def tint(self) -> int:
        return zlib.crc32(self.name.encode()) % PLACEHOLDER_TINTS

    @property
    def chance(self) -> str:
        return in_percent(self.probability)


def in_percent(probability: float) -> str:
    """Never 0% or 100%: the data, or the visitor, may be wrong."""
    percent = round(100 * probability)
    return "<1%" if percent < 1 else ">99%" if percent > 99 else f"{percent}%"


def card_of(dataset: Dataset, index: DatasetIndex, entity: int) -> Card:
    node = index.node(entity)
    return Card(
        name=index.entity_name(entity),
        subtitle=index.labels.subtitle(index.graph, node),
        description=index.description(node),
        url=reverse("datasets:entity", args=[dataset.slug, index.graph.key(node)]),
        picture=first_figure(dataset, index, node),
        key=index.graph.key(node),
    )


def linked_back(cards: list[Card], address: str) -> list[Card]:
    """Their pages then offer the way back to this address."""
    for card in cards:
        card.back = f"?{urlencode({'back': address})}"
    return cards


def result_cards(dataset: Dataset, state: SearchState, found: Answer) -> list[Card]:
    names = [clue_name(state.index, clue) for clue in found.clues]
    features, cards = state.index.features, []
    for entity, judged in zip(found.entities.tolist(), found.statuses, strict=True):
        card = card_of(dataset, state.index, entity)
        card.probability = float(found.probabilities[entity])
        if words := state.index.texts.keywords.words_in(entity, found.sentence.keywords):
            card.reasons.append(("matching", f"“{' '.join(words)}”"))
        elif found.is_understood and not (found.clues or state.photo_prior or found.sentence.superlative):
            card.reasons.append(("matching", "Near in meaning"))
        if (order := found.sentence.superlative) and (numbers := features.numbers_of(entity).get(order.facet)):
            written = ", ".join(features.numbers_written(order.facet, numbers[:2]))
            card.reasons.append(("matching", f"{features.facets[order.facet].label} {written}"))
        if state.photo_prior:
            is_alike = state.photo_prior.log_odds[entity] > ALIKE
            card.reasons.append(
                ("matching", "Looks like the photo") if is_alike else ("conflicting", "Unlike the photo")
            )
        for kind in (MatchStatus.MATCHING, MatchStatus.CONFLICTING, MatchStatus.UNKNOWN):
            card.reasons += [
                (kind.name.lower(), name) for name, status in zip(names, judged, strict=True) if status == kind
            ]
        cards.append(card)
    return cards
