"""What the key says beside its results: the next question, the likely mistake, "none of these" and "why not?"."""

from dataclasses import dataclass
from textwrap import shorten

import numpy as np

from rdfsearch import searching
from rdfsearch.catalogue import Catalogue
from rdfsearch.features.numbers import written
from rdfsearch.models import Dataset
from rdfsearch.ranking import lookup
from rdfsearch.ranking.answers import Answer, rank_of
from rdfsearch.ranking.description import Clue, Measure
from rdfsearch.ranking.naming import clue_name
from rdfsearch.ranking.questions import next_question
from rdfsearch.ranking.verdicts import Verdict, verdicts
from rdfsearch.views.cards import Card, card_of, in_percent, picture_url
from rdfsearch.views.state import SearchState, opposite

EXPLANATION_LENGTH = 280
DECIDED = 0.9
VALUES_QUOTED = 6
RIVALS_NAMED = 3


@dataclass
class Question:
    topic: str
    text: str
    yes: str
    no: str
    unsure: str
    explanation: str = ""
    picture: str | None = None
    is_check: bool = False  # the leader is all but certain already


@dataclass
class Mistake:
    name: str
    leaders: list[Card]  # without it
    remove: str


@dataclass
class Unlisted:
    probability: float
    chance: str
    place: int  # among the results shown


@dataclass
class WhyNot:
    card: Card
    rank: int
    matches: int
    conflicts: list[tuple[str, str]]  # what the visitor said, and what the data has
    unknown: list[str]
    is_unlike_photo: bool
    leader: Card


def question(dataset: Dataset, state: SearchState, found: Answer) -> Question | None:
    catalogue, features = state.catalogue, state.catalogue.features
    if len(state.clues) >= lookup.MAX_CLUES or (not state.is_empty and found.found < 2):
        return None
    skipped = [features.facet_by_key[given] for given in state.unsure if given in features.facet_by_key]
    unsure = [trait for given in state.unsure if (trait := lookup.trait_by_id(catalogue, given))]
    if (clue := next_question(features, found.probabilities, found.clues, skipped, unsure)) is None:
        return None
    links = state.adding(clue).query, state.adding(opposite(clue)).query, state.unsure_of(clue).query
    facet = features.facets[clue.facet]
    made = Question(facet.label, "", *links, is_check=bool(found.probabilities.max() >= DECIDED))
    if isinstance(clue, Measure):
        made.text = f"{'Before' if facet.is_year else 'Under'} {written(clue.high)}?"
        return made
    name, value = catalogue.feature_name(clue.feature), int(features.value[clue.feature])
    if name in ("Yes", "True", "No", "False"):
        made.topic, made.text = "", f"{facet.label.rstrip('?')}?"
        made.yes, made.no = (made.yes, made.no) if name in ("Yes", "True") else (made.no, made.yes)
    else:
        made.text, made.picture = f"{name}?", picture_url(dataset, catalogue, value)
        made.explanation = shorten(catalogue.description(value)[:1000], EXPLANATION_LENGTH, placeholder="…")
    return made


def mistake(dataset: Dataset, state: SearchState, found: Answer) -> Mistake | None:
    if found.mistake is None:
        return None
    clue = found.clues[found.mistake.position]
    rest = state.without(clue)
    again = searching.search(dataset, state.catalogue, rest.clues, rest.sentence, RIVALS_NAMED, glimpse=state.glimpse)
    leaders = [_card(dataset, state.catalogue, again, entity) for entity in again.entities.tolist()]
    worth_naming = leaders[:1] + [card for card in leaders[1:] if card.probability >= 0.05]
    return Mistake(clue_name(state.catalogue, clue), worth_naming, rest.query)


def unlisted(found: Answer) -> Unlisted | None:
    if not found.unlisted:
        return None
    place = int((found.probabilities[found.entities] >= found.unlisted).sum())
    return Unlisted(found.unlisted, in_percent(found.unlisted), place)


def why_not(dataset: Dataset, state: SearchState, found: Answer, name: str) -> WhyNot | None:
    catalogue = state.catalogue
    if not name.strip() or not len(found.entities) or (entity := lookup.entity_called(catalogue, name)) is None:
        return None
    judged = dict(zip(found.clues, verdicts(catalogue.features, found.clues, np.array([entity]))[0], strict=True))
    return WhyNot(
        card=_card(dataset, catalogue, found, entity),
        rank=rank_of(found, entity),
        matches=sum(verdict == Verdict.MATCHING for verdict in judged.values()),
        conflicts=[
            (clue_name(catalogue, clue), _recorded(catalogue, entity, clue))
            for clue, verdict in judged.items()
            if verdict == Verdict.CONFLICTING
        ],
        unknown=[clue_name(catalogue, clue) for clue, verdict in judged.items() if verdict == Verdict.UNKNOWN],
        is_unlike_photo=bool(
            state.glimpse and state.glimpse.log_odds[entity] < state.glimpse.log_odds[found.entities[0]]
        ),
        leader=_card(dataset, catalogue, found, int(found.entities[0])),
    )


def _card(dataset: Dataset, catalogue: Catalogue, found: Answer, entity: int) -> Card:
    card = card_of(dataset, catalogue, entity)
    card.probability = float(found.probabilities[entity])
    return card


def _recorded(catalogue: Catalogue, entity: int, clue: Clue) -> str:
    """What the data says of the entity instead."""
    features = catalogue.features
    if isinstance(clue, Measure):
        values = features.numbers_written(clue.facet, features.numbers_of(entity)[clue.facet])
    elif clue.absent:
        values = [catalogue.feature_name(clue.feature)]
    else:
        stated = features.traits[entity][features.traits.values_of(entity)]
        values = sorted(map(catalogue.feature_name, stated[features.facet[stated] == clue.facet].tolist()))
    more = f" and {len(values) - VALUES_QUOTED} more" if len(values) > VALUES_QUOTED else ""
    return f"{features.facets[clue.facet].label}: {', '.join(values[:VALUES_QUOTED])}{more}"
