"""One ranking from a description's clues and its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kxsite.files.arrays import best
from rdfsearch.catalogue import Catalogue
from rdfsearch.classifiers.interface import Classifier
from rdfsearch.features.matrix import Features
from rdfsearch.ranking.description import Clue, Trait, contradicts
from rdfsearch.ranking.relevance import relevance
from rdfsearch.ranking.verdicts import verdicts
from rdfsearch.understanding.sentence import Sentence, understand


@dataclass
class Answer:
    probabilities: np.ndarray  # of every entity; zero for all where the description says nothing that fits any
    found: int  # how many entities have anything to do with the description
    entities: np.ndarray  # the best of those, in order
    verdicts: np.ndarray  # for each of those, on each clue
    words_found: bool
    clues: list[Clue]  # those given, and then those understood from the words
    sentence: Sentence


def answer(
    catalogue: Catalogue,
    given: Sequence[Clue],
    text: str | Sentence,
    limit: int,
    model: Classifier | None = None,
    cosines: np.ndarray | None = None,
) -> Answer:
    """By the catalogue's own witness, unless another model is given. `cosines` compare the words with each entity."""
    features = catalogue.features
    sentence = understand(catalogue, text) if isinstance(text, str) else text
    clues = all_clues(given, sentence)
    log_odds = (model or catalogue.model).log_odds(features, clues)
    _discount_near_empty(features, clues, log_odds)
    words_found = False
    if sentence.text:
        words = relevance(catalogue, sentence, cosines)
        words_found = bool(words.fits.any())
        log_odds += words.log_odds
        if not clues:
            log_odds[~words.fits] = -np.inf
    found = int(np.isfinite(log_odds).sum())
    probabilities = np.exp(log_odds - log_odds.max()) if found else np.zeros_like(log_odds)
    probabilities /= probabilities.sum() or 1
    if not clues and not sentence.text:
        found = 0
    entities = best(log_odds, limit)[:found]
    return Answer(probabilities, found, entities, verdicts(features, clues, entities), words_found, clues, sentence)


def _discount_near_empty(features: Features, clues: Sequence[Clue], log_odds: np.ndarray) -> None:
    """Having little else that could be said of them, such records would lead on any one feature that they have."""
    for facet in {clue.facet for clue in clues if isinstance(clue, Trait)}:
        known = features.known[facet]
        sparse = known[features.detail.take(known) < features.full_record]
        log_odds[sparse] += 2 * np.log((features.detail[sparse] + 1) / (features.full_record + 1)) / len(clues)


def all_clues(given: Sequence[Clue], sentence: Sentence) -> list[Clue]:
    """What was picked overrules what was read from the words."""
    return [*given, *(clue for clue in sentence.clues if not any(contradicts(clue, other) for other in given))]
