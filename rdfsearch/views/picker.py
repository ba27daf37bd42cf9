"""The controls that change a search: its chips, and the list of features to pick from."""

from dataclasses import dataclass, field, replace

import numpy as np

from rdfsearch.features.numbers import written
from rdfsearch.ranking.description import Measure, Trait
from rdfsearch.ranking.naming import amount_text, clue_name
from rdfsearch.views.state import SearchState

FACETS_SHOWN = 40
FACETS_OPEN = 3
VALUES_SHOWN = 8


@dataclass
class Chip:
    facet: str
    name: str
    remove: str
    deny: str = ""
    absent: bool = False
    edit: str = ""  # the key of a numeric facet


@dataclass
class Option:
    id: str
    facet: str
    name: str
    count: int
    chosen: bool
    query: str


@dataclass
class Group:
    key: str
    label: str
    is_open: bool
    options: list[Option] = field(default_factory=list)
    more: int = 0
    typed: str = ""
    hint: str = ""  # only a numeric facet has one
    heading: str = ""


def chips(state: SearchState) -> list[Chip]:
    made = [Chip("", "Your photo", replace(state, photo="").query)] if state.photo else []
    for clue in state.all_clues:
        facet, remove = state.catalogue.features.facets[clue.facet].label, state.without(clue).query
        if isinstance(clue, Trait):
            made.append(Chip(facet, clue_name(state.catalogue, clue), remove, state.denying(clue).query, clue.absent))
        elif clue.asked:
            made.append(Chip("", clue_name(state.catalogue, clue), remove, state.denying(clue).query))
        else:
            made.append(
                Chip("", clue_name(state.catalogue, clue), remove, edit=state.catalogue.features.facets[clue.facet].key)
            )
    if state.sentence.rest:
        made.append(
            Chip(
                "Other words" if state.sentence.clues else "Words",
                f"“{state.sentence.rest}”",
                state.with_words("").query,
            )
        )
    return made


def option(state: SearchState, feature: int) -> Option:
    catalogue, features = state.catalogue, state.catalogue.features
    trait = Trait(int(features.facet[feature]), feature)
    chosen = trait in state.all_clues
    return Option(
        id=catalogue.feature_id(feature),
        facet=features.facets[trait.facet].label,
        name=catalogue.feature_name(feature),
        count=len(features.holders[feature]),
        chosen=chosen,
        query=(state.without(trait) if chosen else state.adding(trait)).query,
    )


def groups(state: SearchState) -> list[Group]:
    facets = state.catalogue.features.facets
    useful = [number for number, facet in enumerate(facets[:FACETS_SHOWN]) if facet.askable]
    made = [
        group(state, facet, VALUES_SHOWN) for facet in dict.fromkeys([*useful, *(c.facet for c in state.all_clues)])
    ]
    headings = list(dict.fromkeys(["", *(found.heading for found in made)]))
    return sorted((found for found in made if found.options or found.hint), key=lambda g: headings.index(g.heading))


def group(state: SearchState, facet: int, count: int) -> Group:
    features = state.catalogue.features
    about, stated = features.facets[facet], [clue for clue in state.all_clues if clue.facet == facet and not clue.asked]
    made = Group(about.key, about.label, is_open=bool(stated) or facet < FACETS_OPEN, heading=about.group)
    if about.scale:
        made.hint = _usual_range(features.numbers.values_of(facet))
        made.typed = next((amount_text(clue, exact=True) for clue in stated if isinstance(clue, Measure)), "")
        return made
    commonest = features.commonest(facet, count)
    shown = dict.fromkeys([*commonest, *(clue.feature for clue in stated if isinstance(clue, Trait))])
    made.options = [option(state, feature) for feature in shown]
    if count > VALUES_SHOWN:
        made.options.sort(key=lambda found: found.name.casefold())
    made.more = max(0, len(features.offered_in(facet)) - len(shown))
    return made


def _usual_range(numbers: np.ndarray) -> str:
    low, high = np.quantile(numbers[:: len(numbers) // 1000 + 1], [0.05, 0.95], method="nearest")
    return f"mostly {written(low)} to {written(high)}"
