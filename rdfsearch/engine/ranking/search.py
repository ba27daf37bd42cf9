"""One ranking from a description's clues and its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import best
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.replies import reply_log_odds
from rdfsearch.engine.features.clues import Clue, Trait, contradicts
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.sentence import Sentence, understand
from rdfsearch.engine.ranking import open_set
from rdfsearch.engine.ranking.explain import match_statuses
from rdfsearch.engine.ranking.photo_prior import PhotoPrior
from rdfsearch.engine.ranking.text_score import text_score


@dataclass
class Answer:
    probabilities: np.ndarray  # of every entity; zero for all where the description says nothing that fits any
    found: int  # how many entities have anything to do with the description
    entities: np.ndarray  # the best of those, in order
    statuses: np.ndarray  # for each of those, on each clue
    words_found: bool
    clues: list[Clue]  # those given, and then those understood from the words
    sentence: Sentence
    none_of_these: float = 0.0  # the probability that none of them is meant, which makes the probabilities up to 1
    outlier: open_set.OutlierClue | None = None


def answer(
    index: DatasetIndex,
    given: Sequence[Clue],
    text: str | Sentence,
    limit: int,
    model: Classifier | None = None,
    cosines: np.ndarray | None = None,
    photo_prior: PhotoPrior | None = None,
    learnt: np.ndarray | None = None,
) -> Answer:
    """By the index's own noisy-channel model, unless another is given. `cosines` compare the words with each entity."""
    features = index.features
    unrecognised = photo_prior.none_of_these if photo_prior and photo_prior.is_unrecognised else 0.0
    photo_prior = None if unrecognised else photo_prior
    sentence = understand(index, text) if isinstance(text, str) else text
    clues = all_clues(given, sentence)
    log_odds = _log_odds(index, model or index.model, clues, photo_prior)
    is_described = bool(clues or photo_prior)
    words_found = False
    if sentence.text:
        words = text_score(index, sentence, cosines)
        words_found = bool(words.fits.any())
        log_odds += words.log_odds
        if not is_described:
            np.copyto(log_odds, -np.inf, where=~words.fits)
    if learnt is not None:
        log_odds += learnt
    log_odds[index.stubs] = -np.inf
    found = int(np.count_nonzero(log_odds > -np.inf)) if is_described or sentence.text else 0
    leaders = best(log_odds, max(limit, open_set.LEADERS))[:found] if found else np.empty(0, np.intp)
    probabilities = _softmax(log_odds)
    entities = leaders[:limit]
    result = Answer(
        probabilities, found, entities, match_statuses(features, clues, entities), words_found, clues, sentence
    )
    if is_described and found:
        _add_open_set(
            index,
            result,
            leaders[: open_set.LEADERS],
            photo_prior.none_of_these if photo_prior else open_set.OPEN_SET_PRIOR,
        )
    elif unrecognised and not sentence.text:
        result.none_of_these = unrecognised
        result.probabilities *= 1 - unrecognised
    return result


def rank_of(found: Answer, entity: int) -> int:
    """From 1, whether or not the entity is among those shown."""
    if entity in found.entities:
        return found.entities.tolist().index(entity) + 1
    own = found.probabilities[entity]
    return int((found.probabilities > own).sum() + (found.probabilities[:entity] == own).sum()) + 1


def all_clues(given: Sequence[Clue], sentence: Sentence) -> list[Clue]:
    """What was picked overrules what was read from the words."""
    return [*given, *(clue for clue in sentence.clues if not any(contradicts(clue, other) for other in given))]


def _softmax(log_odds: np.ndarray) -> np.ndarray:
    """In place: with a million entities, fresh memory costs more than the arithmetic. Zeros if all are ruled out."""
    if (highest := log_odds.max()) > -np.inf:
        log_odds -= highest
    probabilities = np.exp(log_odds, out=log_odds)
    probabilities /= probabilities.sum() or 1
    return probabilities


def _log_odds(
    index: DatasetIndex, model: Classifier, clues: Sequence[Clue], photo_prior: PhotoPrior | None
) -> np.ndarray:
    features = index.features
    volunteered, asked = [clue for clue in clues if not clue.asked], [clue for clue in clues if clue.asked]
    log_odds = model.log_odds(features, volunteered)
    if asked or photo_prior:
        replied = reply_log_odds(features, asked, index.error_rates)
        log_odds += np.add(replied, features.prior, out=replied)
        if photo_prior:
            log_odds += photo_prior.log_odds
    else:
        _discount_near_empty(features, volunteered, log_odds)
    return log_odds


def _add_open_set(index: DatasetIndex, result: Answer, leaders: np.ndarray, prior: float) -> None:
    weights, statuses = (
        result.probabilities[leaders],
        match_statuses(index.features, result.clues, leaders, open_set.NUMBER_TOLERANCE),
    )
    result.outlier = open_set.outlier_clue(weights, statuses)
    result.none_of_these = open_set.open_set_probability(
        result.clues, weights, statuses, prior, index.error_rates.careless
    )
    result.probabilities *= 1 - result.none_of_these


def _discount_near_empty(features: Features, clues: Sequence[Clue], log_odds: np.ndarray) -> None:
    """Having little else that could be said of them, such records would lead on any one feature that they have."""
    for facet in {clue.facet for clue in clues if isinstance(clue, Trait)}:
        sparse = features.near_empty[facet]
        np.add.at(log_odds, sparse, features.prior.take(sparse) / len(clues))
