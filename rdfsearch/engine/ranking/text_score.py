"""How well each entity fits a sentence, by keywords and by embeddings, and the text that an entity is embedded as."""

from dataclasses import dataclass, replace

import numpy as np
import scipy  # its parts load on first use, which a small change may never come to

from kxsite.engine.arrays import positions_in
from kxsite.engine.text.words import content_words
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.sentence import Sentence
from rdfsearch.engine.ranking.open_set import OPEN_SET_PRIOR

MEANING_LOG_ODDS = 16.0  # for a cosine of 1. MiniLM was trained with 20, which is too sure of people's own words
OWN_WORDS = 0.8  # the fitted weight is for an entity's own words, and people use others
KEYWORD_SHARE = 0.35  # of their own weight, beside vectors that have read the same words
NEAR_IN_MEANING = 0.3  # the cosine from which an entity with none of the words is still a result
USED_WORD_SHARE = 0.5  # for words that count as clues too
DENIED_WORD_SHARE = 0.5
BESIDE_CLUES, MEANING_BESIDE_CLUES = 0.5, 0.05  # what other words count for where entities have no prose
ALIKE_IN_MEANING, SAME_MEANING = 0.45, 0.7
CLUE_WORDS = 3  # that a clue is worth, as a sign that the data has the thing
UNANSWERED_LOG_ODDS = 5.0
EXACT_NAME_LOG_ODDS = 4.0
MAX_NEW_SHARE = 0.1  # of the entities. Those without a vector rank lower, so with more none has one for now
NAMES_ENCODED, VALUES_ENCODED, LETTERS_ENCODED = 2, 24, 900


@dataclass
class EntityEmbeddings:
    """Unit vectors for each entity of one index."""

    texts: np.ndarray  # to compare with a sentence
    labels: np.ndarray | None = None  # of its names, to compare with a photo; a later job adds them
    pictures: np.ndarray | None = None  # of entities' own pictures, likewise
    pictured: np.ndarray | None = None  # the entity in each of those
    # Those of the index before, which serve until a job has encoded what changed.
    has_stale_texts: bool = False
    has_stale_labels: bool = False

    @property
    def is_complete(self) -> bool:
        return self.labels is not None and not (self.has_stale_texts or self.has_stale_labels)

    def carried_over(self, earlier: np.ndarray) -> "EntityEmbeddings | None":
        """For the next index, given each of its entities' numbers in this one. A new one has -1, and gets zeros."""
        if np.mean(earlier < 0) > MAX_NEW_SHARE:
            return None
        carried = replace(self, has_stale_texts=True, has_stale_labels=self.labels is not None)
        if np.array_equal(earlier, np.arange(len(self.texts))):
            return carried  # which shares its files
        is_known = (earlier >= 0)[:, None]
        carried.texts = self.texts[earlier] * is_known
        if self.labels is not None and self.pictures is not None and self.pictured is not None:
            known = np.flatnonzero(is_known)
            owners = positions_in(earlier[known], self.pictured)
            carried.labels = self.labels[earlier] * is_known
            carried.pictures, carried.pictured = self.pictures[owners >= 0], known[owners[owners >= 0]]
        return carried


@dataclass
class TextScore:
    log_odds: np.ndarray
    fits: np.ndarray  # whether each entity has anything to do with the words
    cosines: np.ndarray | None
    is_understood: bool


def text_score(index: DatasetIndex, sentence: Sentence, cosines: np.ndarray | None) -> TextScore:
    """Where entities have no prose, their words are their features' names, which the clues have counted already."""
    keywords, prose = index.texts.keywords, index.prose_share
    scores = keywords.scores(sentence.keywords)
    if sentence.mentions:
        scores *= np.float32(prose + (1 - prose) * BESIDE_CLUES)
        scores += USED_WORD_SHARE * prose * keywords.scores(sentence.clue_words)
    fits = scores > 0
    is_understood = sentence.makes_sense and bool(fits.any())
    if sentence.unwanted:
        scores -= DENIED_WORD_SHARE * keywords.scores(sentence.unwanted)
    scores *= np.float32(OWN_WORDS * index.text_weight)
    if cosines is not None:
        meaning = MEANING_LOG_ODDS * (prose + (1 - prose) * MEANING_BESIDE_CLUES if sentence.mentions else 1)
        scores = KEYWORD_SHARE * scores + meaning * cosines
        fits |= cosines >= NEAR_IN_MEANING
        is_understood |= bool(cosines.max() >= ALIKE_IN_MEANING)
    if len(called := index.texts.called(sentence.text)):
        scores[called] += scores.max() - scores[called].min() + EXACT_NAME_LOG_ODDS
        fits[called] = is_understood = True
    return TextScore(scores, fits, cosines, is_understood)


def unanswered(index: DatasetIndex, sentence: Sentence, score: TextScore, leader: int) -> float:
    """The chance that no entity is meant, from the share of the words that no clue and not the leader accounts for."""
    asked, clues = set(content_words(sentence.keywords)), len(sentence.clues) + bool(sentence.superlative)
    missing = len(asked) - len(index.texts.keywords.words_in(leader, sentence.keywords))
    share = missing / max(len(asked) + CLUE_WORDS * clues, 1)
    if score.cosines is not None:  # other words may say the same
        share *= np.interp(score.cosines[leader], [NEAR_IN_MEANING, SAME_MEANING], [1, 0])
    return float(scipy.special.expit(scipy.special.logit(OPEN_SET_PRIOR) + UNANSWERED_LOG_ODDS * share**2))


def profile(index: DatasetIndex, entity: int) -> str:
    """An entity in words, for the sentence encoder: its names, its description, and then its features."""
    features, node = index.features, index.node(entity)
    names = [index.entity_name(entity), *index.labels.other_names(index.graph, node)[:NAMES_ENCODED]]
    held = features.stated(entity)
    by_facet: dict[str, list[str]] = {}
    for feature in held[features.listed[held]].tolist():
        facet = features.facets[features.facet[feature]]
        if not facet.is_inverse and not facet.is_description:
            by_facet.setdefault(facet.label, []).append(index.feature_name(feature))
    # Where there is not room for all, a facet with one value, such as the class, says more than a twelfth habitat.
    # The order must not depend on the build's numbering, or unchanged entities would be encoded again.
    ordered = sorted(by_facet, key=lambda label: (len(by_facet[label]), label))
    values = list(dict.fromkeys(name for label in ordered for name in sorted(by_facet[label])))[:VALUES_ENCODED]
    description = index.description(node)[:LETTERS_ENCODED].rstrip(".")
    return ". ".join(filter(None, [", ".join(names), description, ", ".join(values)]))
