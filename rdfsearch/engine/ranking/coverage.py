"""How much of a sentence each result answers. Unlike a probability, that compares across datasets."""

import numpy as np

from kxsite.engine.text import wordnet
from kxsite.engine.text.spelling import CORRECTED_SHARE
from kxsite.engine.text.words import STOP_WORDS, words
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.explain import MatchStatus
from rdfsearch.engine.ranking.search import Answer

SEMANTIC_COVERAGE = 0.3  # of a result that has none of the words, and is only near in meaning


def query_coverage(index: DatasetIndex, found: Answer) -> list[float]:
    """For each result, the share of the clues and remaining words that it matches."""
    english, keywords = wordnet.load(), index.texts.keywords
    everything = words(found.sentence.keywords)
    asked = [word for word in everything if word not in STOP_WORDS] or ([] if found.clues else everything)
    # The sentence repeats a word that the data lacks in its dictionary form, and the two are one word here.
    lemmas = {word: next(iter(english.lemmas(word)), word) for word in asked}
    parts = len(found.clues) + len(set(lemmas.values()))
    shares = []
    for entity, statuses in zip(found.entities.tolist(), found.statuses, strict=True):
        held = {lemmas[word] for word in keywords.words_in(entity, " ".join(lemmas))}
        share = (len(held) + int(np.count_nonzero(statuses == MatchStatus.MATCHING))) / max(parts, 1)
        shares.append(share if share or found.clues else SEMANTIC_COVERAGE)
    return [share * CORRECTED_SHARE for share in shares] if found.sentence.corrections else shares
