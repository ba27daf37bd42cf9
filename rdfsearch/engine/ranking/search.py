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
from rdfsearch.engine.query.mentions import Mention
from rdfsearch.engine.query.sentence import Sentence, understand
from rdfsearch.engine.ranking import open_set
from rdfsearch.engine.ranking.explain import MatchStatus, exact_matches, match_statuses
from rdfsearch.engine.ranking.mentions import either_log_odds, mention_log_odds, order_by_superlative
from rdfsearch.engine.ranking.photo_prior import PhotoPrior
from rdfsearch.engine.ranking.text_score import text_score, unanswered


@dataclass
class Answer:
    probabilities: np.ndarray  # of every entity; zero for all where the description says nothing that fits any
    found: int  # how many entities have anything to do with the description
    entities: np.ndarray  # the best of those, in order
    statuses: np.ndarray  # for each of those, on each clue
    is_understood: bool  # whether there is more to go by than a loose likeness in meaning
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
    features, model = index.features, model or index.model
    unrecognised = photo_prior.none_of_these if photo_prior and photo_prior.is_unrecognised else 0.0
    photo_prior = None if unrecognised else photo_prior
    sentence = understand(index, text) if isinstance(text, str) else text
    clues, log_odds = all_clues(given, sentence), _log_odds(index, model, given, photo_prior)
    if mentions := standing_mentions(given, sentence):
        log_odds += mention_log_odds(index, model, mentions) + (0 if given or photo_prior else features.prior)
    is_understood = is_described = bool(clues or photo_prior or sentence.superlative)
    if words := text_score(index, sentence, cosines) if sentence.text else None:
        log_odds += words.log_odds
        is_understood |= words.is_understood
        if not is_described:
            np.copyto(log_odds, -np.inf, where=~words.fits)
    if learnt is not None:
        log_odds += learnt
    if sentence.superlative:
        order_by_superlative(features, sentence.superlative, _fitting(index, clues, sentence), log_odds)
    log_odds[index.stubs] = -np.inf
    found = int(np.count_nonzero(log_odds > -np.inf)) if is_described or sentence.text else 0
    leaders = best(log_odds, max(limit, open_set.LEADERS))[:found] if found else np.empty(0, np.intp)
    entities = leaders[:limit]
    statuses = match_statuses(features, clues, entities)
    result = Answer(_softmax(log_odds), found, entities, statuses, is_understood, clues, sentence)
    if found:
        prior = photo_prior.none_of_these if photo_prior else open_set.OPEN_SET_PRIOR
        if words and not (given or photo_prior):
            prior = unanswered(index, sentence, words, int(leaders[0]))
        _add_open_set(index, result, leaders[: open_set.LEADERS], prior)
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
    return [*given, *dict.fromkeys(each.clue for each in standing_mentions(given, sentence) if each.is_likely)]


def standing_mentions(given: Sequence[Clue], sentence: Sentence) -> list[Mention]:
    """What was picked overrules what was read from the words."""
    return [each for each in sentence.mentions if not any(contradicts(each.clue, other) for other in given)]


def _fitting(index: DatasetIndex, clues: Sequence[Clue], sentence: Sentence) -> np.ndarray:
    """What a superlative chooses among: the entities that match the most, and have the noun that it is said of."""
    features = index.features
    if not len(found := exact_matches(features, clues)):
        matches = (match_statuses(features, clues, np.arange(features.entity_count)) == MatchStatus.MATCHING).sum(
            axis=1
        )
        found = np.flatnonzero(matches == matches.max())
    found = np.setdiff1d(found, [*index.stubs, *(entity for each in sentence.mentions for entity in each.references)])
    named = found[index.texts.keywords.have_any(found, sentence.subject)]
    return (named if len(named) else found).astype(np.int32)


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
    alternatives = [clue for clue in volunteered if isinstance(clue, Trait) and clue.others]
    log_odds = model.log_odds(features, [clue for clue in volunteered if clue not in alternatives])
    for clue in alternatives:
        log_odds += either_log_odds(index, model, clue)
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
