"""How well each entity fits a sentence, by keywords and by embeddings, and the text that an entity is embedded as."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.sentence import Sentence

MEANING_LOG_ODDS = 20.0  # for a cosine of 1: the scale at which MiniLM was trained to pick a text out of a batch
KEYWORD_SHARE = 0.35  # of their own weight, beside vectors that have read the same words
NEAR_IN_MEANING = 0.3  # the cosine from which an entity with none of the words is still a result
USED_WORD_SHARE = 0.5  # for words that count as clues too
DENIED_WORD_SHARE = 0.5
EXACT_NAME_LOG_ODDS = 4.0
NAMES_ENCODED, VALUES_ENCODED, LETTERS_ENCODED = 2, 24, 900


@dataclass
class EntityEmbeddings:
    """Unit vectors for each entity of one index."""

    texts: np.ndarray  # to compare with a sentence
    labels: np.ndarray | None = None  # of its names, to compare with a photo; a later job adds them


@dataclass
class TextScore:
    log_odds: np.ndarray
    fits: np.ndarray  # whether each entity has anything to do with the words


def text_score(index: DatasetIndex, sentence: Sentence, cosines: np.ndarray | None) -> TextScore:
    keywords = index.texts.keywords
    scores = keywords.scores(sentence.keywords)
    if sentence.clues:
        with_clues = keywords.scores(sentence.wanted)
        with_clues *= USED_WORD_SHARE
        with_clues += (1 - USED_WORD_SHARE) * scores
        np.maximum(scores, with_clues, out=scores)
    fits = scores > 0
    if sentence.unwanted:
        scores -= DENIED_WORD_SHARE * keywords.scores(sentence.unwanted)
    scores *= np.float32(index.text_weight)
    if cosines is not None:
        scores = KEYWORD_SHARE * scores + MEANING_LOG_ODDS * cosines
        fits |= cosines >= NEAR_IN_MEANING
    if len(called := index.texts.called(sentence.text)):
        scores[called] += scores.max() - scores[called].min() + EXACT_NAME_LOG_ODDS
        fits[called] = True
    return TextScore(scores, fits)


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
