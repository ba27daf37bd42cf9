"""One ranking from a description's clues and its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kxsite.files.arrays import best
from rdfsearch.catalogue import Catalogue
from rdfsearch.classifiers.interface import Classifier
from rdfsearch.ranking.description import Clue
from rdfsearch.ranking.verdicts import verdicts

EXACT_NAME_LOG_ODDS = 4.0


@dataclass
class Answer:
    probabilities: np.ndarray  # of every entity; zero for all where the description says nothing that fits any
    found: int  # how many entities have anything to do with the description
    entities: np.ndarray  # the best of those, in order
    verdicts: np.ndarray  # for each of those, on each clue
    words_found: bool


def answer(
    catalogue: Catalogue, clues: Sequence[Clue], text: str, limit: int, model: Classifier | None = None
) -> Answer:
    """By the catalogue's own witness, unless another model is given."""
    features = catalogue.features
    log_odds = (model or catalogue.model).log_odds(features, clues)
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


def _text_log_odds(catalogue: Catalogue, text: str) -> np.ndarray:
    if not text:
        return np.zeros(1, np.float32)
    scores = catalogue.texts.keywords.scores(text) * np.float32(catalogue.text_weight)
    if len(called := catalogue.texts.called(text)):
        scores[called] += scores.max() - scores[called].max() + EXACT_NAME_LOG_ODDS
    return scores
