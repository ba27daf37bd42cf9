"""Searches to try, drawn from the best-described entities. Each is tried before it is offered."""

from collections.abc import Iterator

import numpy as np

from kxsite.engine.arrays import best
from rdfsearch.engine.features.clues import Trait
from rdfsearch.engine.graph.terms import is_code
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.sentence import understand
from rdfsearch.engine.ranking.explain import MatchStatus, within_sentence
from rdfsearch.engine.ranking.search import answer

ENTITIES_TRIED = 12
FEATURES_TRIED = 8  # of one entity
FEATURES_SAID = 3
MAX_NAME_LENGTH = 24
FAMILIAR_SHARE = 0.2  # of the entities: a value this common is known to people, and still narrows a search


def examples(index: DatasetIndex) -> Iterator[str]:
    """Descriptions, whose first result has every feature said; or names, where the data allows none."""
    entities = best(index.features.detail, ENTITIES_TRIED).tolist()
    used: set[int] = set()
    for entity in entities:
        said = _features_to_say(index, entity, used)
        if len(said) > 1 and _finds(index, text := _sentence(index, said), said):
            used.update(said)
            yield text
    if not used:
        names = map(index.entity_name, entities)
        yield from (name for name in names if _is_plain(name) and len(index.texts.called(name)))


def _features_to_say(index: DatasetIndex, entity: int, used: set[int]) -> list[int]:
    """From the most useful facets, a familiar value that is understood as it is written."""
    features = index.features
    held = features.stated(entity)
    held = held[features.listed[held] & (features.postings.sizes[held] > 1)]
    strangeness = np.abs(np.log(features.postings.sizes[held] / features.entity_count / FAMILIAR_SHARE))
    ordered = held[np.lexsort([strangeness, features.facet[held]])].tolist()
    by_facet: dict[int, int] = {}
    for feature in ordered:
        if feature not in used and _is_plain(index.feature_name(feature)):
            by_facet.setdefault(int(features.facet[feature]), feature)
    return [
        feature
        for facet, feature in list(by_facet.items())[:FEATURES_TRIED]
        if understand(index, index.feature_name(feature)).clues == [Trait(facet, feature)]
    ][:FEATURES_SAID]


def _sentence(index: DatasetIndex, said: list[int]) -> str:
    *first, last = (within_sentence(index.feature_name(feature)) for feature in said)
    text = f"{', '.join(first)} and {last}"
    return text[:1].upper() + text[1:]


def _finds(index: DatasetIndex, text: str, said: list[int]) -> bool:
    found = answer(index, [], text, 1)
    meant = [Trait(int(index.features.facet[feature]), feature) for feature in said]
    return found.clues == meant and found.statuses.tolist() == [[MatchStatus.MATCHING] * len(meant)]


def _is_plain(name: str) -> bool:
    return len(name) <= MAX_NAME_LENGTH and "," not in name and not is_code(name)
