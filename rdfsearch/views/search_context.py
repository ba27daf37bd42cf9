"""What the search page shows beside its results: chips, the feature picker, a likely mistake and "why not?"."""

from dataclasses import dataclass, field, replace

import numpy as np
from django.urls import reverse

from kxsite.collections.browsing import Chip, Link
from kxsite.engine.arrays import best, pack
from rdfsearch.engine.features.clues import Measure, Trait, either
from rdfsearch.engine.features.numbers import written
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.explain import MatchStatus, amount_text, clue_name, clue_parts, superlative_name
from rdfsearch.engine.ranking.open_set import OPEN_SET_PRIOR
from rdfsearch.engine.ranking.search import Answer
from rdfsearch.engine.ranking.why_not import explain_rank, recorded_instead
from rdfsearch.models import Dataset
from rdfsearch.services import search
from rdfsearch.views.cards import Card, card_of, in_percent
from rdfsearch.views.search_state import PAGE, SearchState

VALUES_SHOWN = 8

LEADERS_NAMED = 3


@dataclass
class Option:
    id: str
    facet: str
    name: str
    count: str  # written here, since a template takes ten times as long
    chosen: bool
    query: str


@dataclass
class PickerGroup:
    key: str
    label: str
    is_open: bool
    options: list[Option] = field(default_factory=list)
    more: int = 0
    typed: str = ""
    hint: str = ""  # only a numeric facet has one
    heading: str = ""
    others: list[tuple[str, str]] = field(default_factory=list)  # the parameters of the search without its numbers


@dataclass
class MistakeNotice:
    name: str
    leaders: list[Card]  # without it
    remove: str


@dataclass
class NoneOfThese:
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


def ways_to_look(dataset: Dataset, state: SearchState, is_browsing: bool = False) -> list[Link]:
    return [
        Link("Identify", dataset.get_absolute_url() + state.query.rstrip("?"), not is_browsing),
        Link("Browse", list_url(dataset, state), is_browsing),
    ]


def list_url(dataset: Dataset, state: SearchState) -> str:
    return reverse("datasets:browse", args=[dataset.slug]) + replace(state, limit=PAGE).query.rstrip("?")


def chips(state: SearchState, with_replies: bool = False) -> list[Chip]:
    index, sentence = state.index, state.sentence
    made = [Chip("", "Your photo", replace(state, photo="").query)] if state.photo else []
    runners_up = {mention.clue: mention.runner_up for mention in sentence.mentions}
    for clue in (clue for clue in state.all_clues if with_replies or not clue.asked):
        facet, value = clue_parts(index, clue)
        chip = Chip(facet, value, state.without(clue).query, label=clue_name(index, clue), absent=clue.absent)
        if isinstance(clue, Trait):
            chip.deny = state.denying(clue).query
        if index.features.facets[clue.facet].askable and not clue.asked:
            chip.edit = f"{'n' if isinstance(clue, Measure) else 'facet'}-{index.features.facets[clue.facet].key}"
        if other := runners_up.get(clue):
            chip.other = state.without(clue).adding(other).query
            chip.other_name = ": ".join(clue_parts(index, other)).removeprefix(f"{facet}: ")
        made.append(chip)
    if sentence.superlative:
        facet, _, order = superlative_name(index, sentence.superlative).rpartition(": ")
        made.append(Chip(facet, order.capitalize(), state.without_superlative().query))
    if sentence.rest:
        title = "Other words" if sentence.clues or sentence.superlative else "Words"
        made.append(Chip(title, f"“{sentence.rest}”", state.without_words().query))
    return made


def option(state: SearchState, feature: int, count: int) -> Option:
    index, features = state.index, state.index.features
    trait = Trait(int(features.facet[feature]), feature)
    ticked = (
        clue for clue in state.all_clues if isinstance(clue, Trait) and feature in clue.features and not clue.absent
    )
    chosen = next(ticked, None)
    toggled = state.adding(trait)
    if chosen:  # the other values of "brown or grey" stay
        others = [
            Trait(trait.facet, each)
            for each in chosen.features
            if each != feature and features.facet[each] == trait.facet
        ]
        toggled = state.without(chosen).adding(either(others)) if others else state.without(chosen)
    return Option(
        id=index.feature_id(feature),
        facet=features.facets[trait.facet].label,
        name=index.feature_name(feature),
        count=f"{count:,}",
        chosen=bool(chosen),
        query=toggled.query,
    )


def groups(state: SearchState) -> list[PickerGroup]:
    made = [group(state, facet, VALUES_SHOWN) for facet in state.exact.facets]
    headings = list(dict.fromkeys(["", *(found.heading for found in made)]))
    return sorted((found for found in made if found.options or found.hint), key=lambda g: headings.index(g.heading))


def group(state: SearchState, facet: int, count: int) -> PickerGroup:
    features = state.index.features
    about, stated = features.facets[facet], [clue for clue in state.all_clues if clue.facet == facet and not clue.asked]
    made = PickerGroup(about.key, about.label, is_open=bool(stated), heading=about.group)
    if about.scale:
        made.hint = usual_range(features.numbers.values_of(facet))
        amounts = (
            f"{amount_text(clue, exact=True)} {about.unit}".strip() for clue in stated if isinstance(clue, Measure)
        )
        made.typed, made.others = next(amounts, ""), state.without_numbers(facet).parameters
        return made
    ticked = [each for clue in stated if isinstance(clue, Trait) for each in clue.features]
    counts, start = state.exact.counts(facet, features.is_one_valued(facet)), features.of_facet(facet).start
    offered = features.offered_in(facet)
    commonest = offered[best(pack(counts[offered - start], features.postings.sizes[offered]), count)].tolist()
    shown = dict.fromkeys([*commonest, *(each for each in ticked if features.facet[each] == facet)])
    made.options = [option(state, feature, int(counts[feature - start])) for feature in shown]
    if count > VALUES_SHOWN:
        made.options.sort(key=lambda found: found.name.casefold())
    made.more = max(0, len(offered) - len(shown))
    return made


def mistake(dataset: Dataset, state: SearchState, found: Answer) -> MistakeNotice | None:
    """Only one that the leader conflicts with. Early on, most others do with any true but rare answer."""
    if found.outlier is None or found.statuses[0][found.outlier.position] != MatchStatus.CONFLICTING:
        return None
    clue = found.clues[found.outlier.position]
    rest = state.without(clue)
    again = search.search_dataset(
        dataset, state.index, rest.given, rest.sentence, LEADERS_NAMED, photo_prior=state.photo_prior
    )
    leaders = [_card(dataset, state.index, again, entity) for entity in again.entities.tolist()]
    worth_naming = leaders[:1] + [card for card in leaders[1:] if card.probability >= 0.05]
    return MistakeNotice(clue_name(state.index, clue), worth_naming, rest.query)


def none_of_these(found: Answer) -> NoneOfThese | None:
    if not (found.none_of_these and found.is_understood):
        return None
    # Early on every candidate is less likely than it, which says nothing yet.
    is_raised = found.none_of_these > 2 * OPEN_SET_PRIOR
    place = int((found.probabilities[found.entities] >= found.none_of_these * is_raised).sum())
    return NoneOfThese(in_percent(found.none_of_these), place)


def why_not(dataset: Dataset, state: SearchState, found: Answer, name: str) -> WhyNot | None:
    index = state.index
    if not len(found.entities) or (explained := explain_rank(index, found, name)) is None:
        return None
    entity, judged = explained.entity, dict(zip(found.clues, explained.statuses, strict=True))
    return WhyNot(
        card=_card(dataset, index, found, entity),
        rank=explained.rank,
        matches=sum(status == MatchStatus.MATCHING for status in judged.values()),
        conflicts=[
            (clue_name(index, clue), recorded_instead(index, entity, clue))
            for clue, status in judged.items()
            if status == MatchStatus.CONFLICTING
        ],
        unknown=[clue_name(index, clue) for clue, status in judged.items() if status == MatchStatus.UNKNOWN],
        is_unlike_photo=bool(
            state.photo_prior
            and not state.photo_prior.is_unrecognised
            and state.photo_prior.log_odds[entity] < state.photo_prior.log_odds[found.entities[0]]
        ),
        leader=_card(dataset, index, found, int(found.entities[0])),
    )


def usual_range(numbers: np.ndarray) -> str:
    low, high = np.quantile(numbers[:: len(numbers) // 1000 + 1], [0.05, 0.95], method="nearest")
    return f"mostly {written(low)} to {written(high)}"


def _card(dataset: Dataset, index: DatasetIndex, found: Answer, entity: int) -> Card:
    card = card_of(dataset, index, entity)
    card.probability = float(found.probabilities[entity])
    return card
