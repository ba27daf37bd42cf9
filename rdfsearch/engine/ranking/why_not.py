"""Why an entity that a visitor names ranks where it does."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import best
from kxsite.engine.text.words import content_words, stems, words
from rdfsearch.engine.features.clues import Clue, Measure
from rdfsearch.engine.features.matrix import VALUES_READ
from rdfsearch.engine.graph.terms import node_term
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.explain import match_statuses
from rdfsearch.engine.ranking.search import Answer, rank_of

VALUES_QUOTED = 6
NAMES_READ = 500  # of the entities that have a word anywhere, the best matches


@dataclass
class Explanation:
    entity: int
    rank: int
    statuses: list[int]  # a `MatchStatus` for each of the answer's clues


def explain_rank(index: DatasetIndex, found: Answer, name: str) -> Explanation | None:
    """None if no entity goes by that name or IRI."""
    if not name.strip() or (entity := entity_called(index, name, found.probabilities)) is None:
        return None
    (statuses,) = match_statuses(index.features, found.clues, np.array([entity])).tolist()
    return Explanation(entity, rank_of(found, entity), statuses)


def entity_called(index: DatasetIndex, name: str, probabilities: np.ndarray) -> int | None:
    """By its IRI, its name, words of its name or the start of one. Of several that fit as well, the likeliest."""
    if (term := index.graph.terms.find(node_term(name))) is not None:
        return index.scope.entity_of(term)
    for entities in (
        index.texts.called(name).tolist(),
        _with_words(index, name),
        index.texts.starting(name, NAMES_READ),
    ):
        if kept := [entity for entity in entities if entity not in index.stubs]:
            return max(kept, key=probabilities.__getitem__)
    return None


def _with_words(index: DatasetIndex, name: str) -> list[int]:
    """A word in a description does not count: an owl that eats mice is no answer to "mouse"."""
    wanted, scores = set(stems(content_words(name))), index.texts.keywords.scores(name)

    def is_named_so(entity: int) -> bool:
        names = [index.entity_name(entity), *index.labels.other_names(index.graph, index.node(entity))]
        return any(wanted.issubset(stems(words(each))) for each in names)

    return [entity for entity in best(scores, NAMES_READ).tolist() if scores[entity] > 0 and is_named_so(entity)]


def recorded_instead(index: DatasetIndex, entity: int, clue: Clue) -> str:
    """What the data says of an entity that conflicts with the clue."""
    features, facet = index.features, clue.facet
    if isinstance(clue, Measure):
        numbers = features.numbers_of(entity)[clue.facet]
        values, unread = features.numbers_written(clue.facet, numbers[:VALUES_READ]), len(numbers[VALUES_READ:])
    elif clue.absent:
        held = np.intersect1d(clue.features, features.traits[entity]).tolist()
        values, unread = list(dict.fromkeys(map(index.feature_name, held))), 0
        facet = int(features.facet[held[0]])  # the values of one clue may be of several facets
    else:
        stated = features.stated(entity)
        stated = stated[features.facet[stated] == clue.facet]
        values, unread = sorted(map(index.feature_name, stated[:VALUES_READ].tolist())), len(stated[VALUES_READ:])
    more = f" and {len(values) + unread - VALUES_QUOTED} more" if len(values) > VALUES_QUOTED else ""
    return f"{features.facets[facet].label}: {', '.join(values[:VALUES_QUOTED])}{more}"
