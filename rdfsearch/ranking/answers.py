"""One ranking from a description's clues and its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kxsite.files.arrays import best
from rdfsearch.catalogue import Catalogue
from rdfsearch.ranking.description import Clue, Measure, Trait
from rdfsearch.ranking.verdicts import verdicts

EXACT_NAME_LOG_ODDS = 4.0
CLUES_FOR_SIMILARITY = 40


@dataclass
class Answer:
    probabilities: np.ndarray  # of every entity; zero for all where the description says nothing that fits any
    found: int  # how many entities have anything to do with the description
    entities: np.ndarray  # the best of those, in order
    verdicts: np.ndarray  # for each of those, on each clue
    words_found: bool


def answer(catalogue: Catalogue, clues: Sequence[Clue], text: str, limit: int) -> Answer:
    features = catalogue.features
    log_odds = catalogue.model.log_odds(features, clues)
    relevance = _text_log_odds(catalogue, text)
    words_found = bool(relevance.any())
    log_odds += relevance
    if text.strip() and not clues:
        log_odds[relevance == 0] = -np.inf
    found = int(np.isfinite(log_odds).sum())
    probabilities = np.exp(log_odds - log_odds.max()) if found else np.zeros_like(log_odds)
    probabilities /= probabilities.sum() or 1
    if not clues and not text.strip():
        found = 0
    entities = best(log_odds, limit)[:found]
    return Answer(probabilities, found, entities, verdicts(features, clues, entities), words_found)


def similar(catalogue: Catalogue, entity: int, limit: int) -> np.ndarray:
    """The entities that a full description of this one would be mistaken for."""
    features = catalogue.features
    held = features.traits[entity]
    held = held[features.listed[held] & (features.holders.sizes[held] > 1)]
    rarest = held[np.argsort(features.holders.sizes[held], kind="stable")[:CLUES_FOR_SIMILARITY]]
    clues: list[Clue] = [Trait(int(features.facet[feature]), int(feature)) for feature in rarest]
    for facet, numbers in features.numbers_of(entity).items():
        if features.facets[facet].askable:
            clues.append(Measure(facet, numbers[0], numbers[0]))
    text = "" if clues else catalogue.entity_name(entity)
    ranked = answer(catalogue, clues, text, limit + 1).entities
    return ranked[ranked != entity][:limit]


def _text_log_odds(catalogue: Catalogue, text: str) -> np.ndarray:
    if not text:
        return np.zeros(1, np.float32)
    scores = catalogue.texts.keywords.scores(text) * np.float32(catalogue.text_weight)
    if len(called := catalogue.texts.called(text)):
        scores[called] += scores.max() - scores[called].max() + EXACT_NAME_LOG_ODDS
    return scores
