"""A single-access key: numbered couplets, each with two leads that end in a further couplet or in taxa."""

import heapq
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from kxsite.engine.arrays import contains
from rdfsearch.engine.export.couplets import Split, Values, characters, members
from rdfsearch.engine.features.clues import Clue, Trait
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.ranking.dependencies import conditions

MAX_TAXA = 500
MAX_FACETS = 150
# Taxa that key out under both leads could otherwise make a key grow without bound.
COUPLETS_PER_TAXON, REPEATS_PER_TAXON = 3, 5
SCANT = 0.25  # of the facets that a well-described taxon has


@dataclass(eq=False)
class Lead:
    clue: Clue | None  # None for the start of the key
    entities: list[int]  # that it may end in
    couplet: "Couplet | None" = None  # where it goes on, if anything tells them apart


@dataclass(eq=False)
class Couplet:
    facet: int
    leads: list[Lead] = field(default_factory=list)
    number: int = 0
    reached_from: int = 0


def well_described(features: Features, entities: list[int]) -> list[int]:
    """The others would key out under nearly every lead."""
    among = np.array(entities, np.int32)
    recorded = sum((contains(features.known[facet], among) for facet in _asked(features)), np.zeros(len(among)))
    return among[recorded > SCANT * np.quantile(recorded, 0.75)].tolist() if entities else []


def single_access_key(features: Features, entities: list[int]) -> list[Couplet]:
    """Greedily, and the largest group first, so that what stays undivided at the bound on its length is small."""
    chooser, start, turn = _Chooser(features, entities), Lead(None, entities), count()
    waiting: list[tuple[int, int, Lead, int, frozenset[int]]] = [(0, -1, start, (1 << len(entities)) - 1, frozenset())]
    room, repeats = COUPLETS_PER_TAXON * len(entities), REPEATS_PER_TAXON * len(entities)
    while waiting and room:
        _, _, lead, taxa, ruled_out = heapq.heappop(waiting)
        if len(lead.entities) < 2 or (split := chooser.best_split(taxa, ruled_out, repeats)) is None:
            continue
        lead.couplet, room, repeats = Couplet(split.branches[0].clue.facet), room - 1, repeats - split.repeats
        for branch in split.branches:
            onward = Lead(branch.clue, [entities[at] for at in members(branch.taxa)])
            lead.couplet.leads.append(onward)
            heapq.heappush(
                waiting, (-len(onward.entities), next(turn), onward, branch.taxa, ruled_out | branch.ruled_out)
            )
    return _numbered(start)


class _Chooser:
    def __init__(self, features: Features, entities: list[int]) -> None:
        self.ease, self.asked = features.ease.tolist(), _asked(features)
        self.conditions = {facet: conditions(features, facet) for facet in self.asked}
        controlling = {condition.facet for needed in self.conditions.values() for condition in needed}
        self.characters = characters(features, entities, sorted({*self.asked, *controlling}))

    def best_split(self, taxa: int, ruled_out: frozenset[int], most_repeats: int) -> Split | None:
        best, most = None, 0.0
        for facet in self.asked:
            if all(self._holds(condition, taxa, ruled_out) for condition in self.conditions[facet]):
                split = self.characters[facet].best_split(taxa, ruled_out)
                if split and split.repeats <= most_repeats and (worth := self.ease[facet] * split.worth) > most:
                    best, most = split, worth
        return best

    def _holds(self, condition: Trait, taxa: int, ruled_out: frozenset[int]) -> bool:
        """Of every specimen that gets this far."""
        character = self.characters[condition.facet]
        return isinstance(character, Values) and character.is_always(condition, taxa, ruled_out)


def _asked(features: Features) -> list[int]:
    """Whoever knew the genus, or the record's own description, would not be using the key."""
    return [
        at
        for at, facet in enumerate(features.facets)
        if features.ease[at]
        and (facet.scale or len(features.offered_in(at)))
        and not (facet.rating is None and (facet.is_rank or facet.is_description))
    ][:MAX_FACETS]


def _numbered(start: Lead) -> list[Couplet]:
    """Depth first, so that a couplet is near the one that leads to it."""
    couplets: list[Couplet] = []
    stack = [(start, 0)]
    while stack:
        lead, before = stack.pop()
        if couplet := lead.couplet:
            couplets.append(couplet)
            couplet.number, couplet.reached_from = len(couplets), before
            if isinstance(couplet.leads[0].clue, Trait):  # numbers stay in rising order
                couplet.leads.sort(key=lambda each: len(each.entities))
            stack += [(each, couplet.number) for each in reversed(couplet.leads)]
    return couplets
