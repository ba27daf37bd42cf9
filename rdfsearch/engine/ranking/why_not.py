"""Why an entity that a visitor names ranks where it does."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.features.clues import Clue, Measure
from rdfsearch.engine.features.matrix import VALUES_READ
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.lookup import entity_called
from rdfsearch.engine.ranking.explain import match_statuses
from rdfsearch.engine.ranking.search import Answer, rank_of

VALUES_QUOTED = 6


@dataclass
class Explanation:
    entity: int
    rank: int
    statuses: list[int]  # a `MatchStatus` for each of the answer's clues


def explain_rank(index: DatasetIndex, found: Answer, name: str) -> Explanation | None:
    """None if no entity goes by that name or IRI."""
    if not name.strip() or (entity := entity_called(index, name)) is None:
        return None
    (statuses,) = match_statuses(index.features, found.clues, np.array([entity])).tolist()
    return Explanation(entity, rank_of(found, entity), statuses)


def recorded_instead(index: DatasetIndex, entity: int, clue: Clue) -> str:
    """What the data says of an entity that conflicts with the clue."""
    features = index.features
    if isinstance(clue, Measure):
        numbers = features.numbers_of(entity)[clue.facet]
        values, unread = features.numbers_written(clue.facet, numbers[:VALUES_READ]), len(numbers[VALUES_READ:])
    elif clue.absent:
        values, unread = [index.feature_name(clue.feature)], 0
    else:
        stated = features.stated(entity)
        stated = stated[features.facet[stated] == clue.facet]
        values, unread = sorted(map(index.feature_name, stated[:VALUES_READ].tolist())), len(stated[VALUES_READ:])
    more = f" and {len(values) + unread - VALUES_QUOTED} more" if len(values) > VALUES_QUOTED else ""
    return f"{features.facets[clue.facet].label}: {', '.join(values[:VALUES_QUOTED])}{more}"
