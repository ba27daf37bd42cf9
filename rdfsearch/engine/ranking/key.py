"""The key as a person walks it: what to ask, what their ticks mean, and when it is done."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from rdfsearch.engine.features.clues import Measure, Trait, either
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.questions import Choice, next_choice, next_question
from rdfsearch.engine.ranking.search import Answer

DECIDED = 0.9  # the leader's probability, supposing that the thing is in the data
CONTENDER = 0.05  # of the leader's probability
WORTH_ASKING = 0.002  # nats
SEVERAL_AT_ONCE = 1.5  # values of a facet that its entities have on average


def question_for(
    index: DatasetIndex, found: Answer, skipped: Collection[int], unsure: Collection[Trait] = ()
) -> Choice | Trait | None:
    """About a whole facet if one is left. After that, about further values of those that allow several."""
    features, said, probabilities = index.features, found.clues, found.probabilities
    # Once a few lead by far, only a question that parts them is worth the visitor's time.
    if (leading := contenders(found)).sum() >= DECIDED * probabilities.sum() and not is_decided(found):
        probabilities = leading
    closed = [*skipped, *(clue.facet for clue in said if isinstance(clue, Measure))]
    # Of two values, such as yes and no, the second would be the same question again.
    closed += [clue.facet for clue in said if len(features.of_facet(clue.facet)) == 2]
    # Whoever knew the genus would not be using the key.
    closed += [at for at, facet in enumerate(features.facets) if facet.is_rank and facet.rating is None]
    if choice := next_choice(features, probabilities, said, closed, unsure, index.error_rates, WORTH_ASKING):
        return choice
    closed += [*features.numeric.tolist(), *(clue.facet for clue in said if features.is_one_valued(clue.facet))]
    further = next_question(features, probabilities, said, closed, unsure, index.error_rates, WORTH_ASKING)
    return further if isinstance(further, Trait) else None


def contenders(found: Answer) -> np.ndarray:
    """The probabilities of the leader and of those close behind it, and zero for the rest."""
    return np.where(found.probabilities >= CONTENDER * found.probabilities.max(), found.probabilities, 0)


def is_decided(found: Answer) -> bool:
    return bool(
        found.is_understood and found.found and found.probabilities.max() >= DECIDED * (1 - found.none_of_these)
    )


def shows_several(features: Features, facet: int) -> bool:
    """Whether one specimen has several values at once, as it has colours. If not, several ticks are a doubt."""
    return bool(features.known.values_of(facet).mean() >= SEVERAL_AT_ONCE)


def ticked(features: Features, picks: list[Trait]) -> list[Trait]:
    """The replies that some ticks under one question are."""
    picks = [replace(pick, asked=True, picked=True) for pick in dict.fromkeys(picks) if pick.facet == picks[0].facet]
    return picks if shows_several(features, picks[0].facet) else [either(picks)]
