"""Searches to try, worded as a person would from the best-described entities. Each is tried before it is offered."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from kxsite.engine.arrays import best
from kxsite.engine.text.words import words
from rdfsearch.engine.features.clues import Trait
from rdfsearch.engine.graph.terms import is_code
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.dimensions import GRADES, LENGTH, SIZE
from rdfsearch.engine.ranking.explain import MatchStatus
from rdfsearch.engine.ranking.phrasing import LISTED, Part, Role, noun_phrase, part_for
from rdfsearch.engine.ranking.search import answer

ENTITIES_TRIED = 24
FACETS_READ = 12  # of one entity
WORDINGS_TRIED = 2  # of each length
FEATURES_SAID = 3
MAX_NAME_LENGTH, MAX_LENGTH = 24, 56
FAMILIAR_SHARE = 0.2  # of the entities: a value this common is known to people, and still narrows a search


def examples(index: DatasetIndex) -> Iterator[str]:
    """Descriptions, whose first result has every feature said; or names, where the data allows none."""
    entities = best(index.features.detail, ENTITIES_TRIED).tolist()
    used: set[int] = set()
    extremes = _superlatives(index)
    for entity in entities:
        parts = _parts_to_say(index, entity, used)
        for said in _choices(parts):
            if _finds(index, text := noun_phrase(index, said), said):
                used.update(part.feature for part in said if part.role != Role.NOUN or len(used) < FEATURES_SAID)
                yield text
                kind = [part for part in said if part.role == Role.NOUN]
                if extremes and _finds(index, text := noun_phrase(index, kind, extremes.pop()), kind, is_extreme=True):
                    yield text
                break
    if not used:
        names = dict.fromkeys(map(index.entity_name, entities))
        yield from (name for name in names if _is_plain(name) and len(index.texts.called(name)))


def _parts_to_say(index: DatasetIndex, entity: int, used: set[int]) -> list[Part]:
    """A familiar value from each of the easiest facets."""
    features = index.features
    held = features.stated(entity)
    is_said = (features.ease > 0) & ~np.array([facet.is_looked_up for facet in features.facets], bool)
    held = held[features.listed[held] & (features.postings.sizes[held] > 1) & is_said[features.facet[held]]]
    strangeness = np.abs(np.log(features.postings.sizes[held] / features.entity_count / FAMILIAR_SHARE))
    by_facet: dict[int, int] = {}
    for feature in held[np.lexsort([strangeness, features.facet[held], -features.ease[features.facet[held]]])].tolist():
        if len(by_facet) < FACETS_READ and feature not in used and _is_plain(index.feature_name(feature)):
            by_facet.setdefault(int(features.facet[feature]), feature)
    return [part for feature in by_facet.values() if (part := part_for(index, feature))]


def _choices(parts: list[Part]) -> Iterator[list[Part]]:
    """Parts that name their facet are the last resort."""
    parts = sorted(parts, key=lambda part: (part.role != Role.NOUN, part.role == Role.LABELLED))
    natural = [part for part in parts if part.role != Role.LABELLED]
    for among, count in ((natural, FEATURES_SAID), (natural, 2), (parts, 2)):
        yield from islice(map(list, filter(_go_together, combinations(among, count))), WORDINGS_TRIED)


def _go_together(parts: tuple[Part, ...]) -> bool:
    single = [part.role for part in parts if part.role not in LISTED]
    return len(set(single)) == len(single) >= len(parts) - 2


def _superlatives(index: DatasetIndex) -> list[str]:
    """A word such as "heaviest", if the data has a number that one is about."""
    named = {word for facet in index.features.facets if facet.scale and facet.askable for word in words(facet.label)}
    return [
        word
        for word, grade in GRADES.items()
        if grade.degree == 2 and grade.is_more
        for dimension in grade.dimensions
        if dimension is not SIZE
        and grade.base == dimension.more.split()[0]
        and named.intersection(dimension.nouns.split()[: 1 if dimension is LENGTH else 2])
    ][:1]


def _finds(index: DatasetIndex, text: str, said: list[Part], is_extreme: bool = False) -> bool:
    if not 0 < len(text) <= MAX_LENGTH:
        return False
    found = answer(index, [], text, 1)
    read = {feature for clue in found.clues if isinstance(clue, Trait) and not clue.absent for feature in clue.features}
    return (
        read.issuperset(part.feature for part in said)
        and found.statuses.tolist() == [[MatchStatus.MATCHING] * len(said)]
        and bool(found.sentence.superlative) == is_extreme
    )


def _is_plain(name: str) -> bool:
    return 2 < len(name) <= MAX_NAME_LENGTH and "," not in name and not is_code(name)
