"""Which items' own words answer to a word or a phrase of the query."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kxsite.engine.text import wordnet
from kxsite.engine.text.bm25 import KeywordIndex
from kxsite.engine.text.concepts import idf
from kxsite.engine.text.terms import terms
from kxsite.engine.text.words import content_words
from mediaretrieval.engine import vocabulary
from mediaretrieval.engine.ranking.index import LibraryIndex

USUAL = 0.8  # how common a word's sense must be, beside its commonest, for people to accept it as a reason
RIVAL_SENSE = 0.25  # and how common a sense as a person or a quality must be to make that doubtful


@dataclass
class TermMention:
    """Where one term of a query is met: by itself, by a synonym or by a kind of it."""

    term: str
    by_term: np.ndarray  # how surely each of the library's terms is this one or a kind of it
    by_item: np.ndarray  # the best of each item's terms
    spelt: np.ndarray  # the items that have its very words, in any inflection

    @classmethod
    def of(cls, index: LibraryIndex, term: str) -> "TermMention":
        by_term = _kinds_of(index, term)
        return cls(term, by_term, index.terms.best_of(by_term), spelling(index.keywords, term))

    @cached_property
    def strength(self) -> np.ndarray:
        return np.maximum(self.by_item, self.spelt)


def _kinds_of(index: LibraryIndex, term: str) -> np.ndarray:
    """Only those that people accept. WordNet has "female" and "adult" among the animals, and "poster" as a horse."""
    english, hierarchy = wordnet.load(), index.hierarchy
    senses, person = list(english.likely_senses(term)), next(iter(english.likely_senses("person")))
    credible = hierarchy.likelihood_under(senses) >= USUAL
    if senses and not english.is_under(senses[0], "person") and not english.is_under(person, term):
        credible &= hierarchy.likelihood_under([person]) < RIVAL_SENSE
    # Right under a broad class, WordNet files the words that say what its members are like, not what they are.
    if english.is_broad(term):
        for position in np.flatnonzero(credible & (hierarchy.likelihood_under(senses, steps=1) > 0)).tolist():
            own = english.all_senses(index.terms.names[position])
            credible[position] = all(english.parts[sense] != "a" or own[sense] < RIVAL_SENSE for sense in own)
    by_term = hierarchy.kinds_of(english, term) * (credible | (hierarchy.likelihood_under(senses, steps=0) > 0))
    for word in [term, *vocabulary.load().listed_under(term)]:
        if (found := index.terms.names.find(word)) is not None:
            by_term[found] = 1
    return by_term


def mentions(index: LibraryIndex, text: str) -> list[TermMention]:
    return [TermMention.of(index, term) for term in dict.fromkeys(terms(wordnet.load(), text) or content_words(text))]


def weighted_coverage(index: LibraryIndex, found: list[TermMention]) -> np.ndarray:
    """The share of the query that each item's words meet, weighted by IDF."""
    strengths = np.array([mention.strength for mention in found], np.float32).reshape(len(found), len(index))
    weights = idf(np.count_nonzero(strengths, axis=1), len(index))
    return (weights / weights.sum()) @ strengths


def spelling(keywords: KeywordIndex, text: str) -> np.ndarray:
    """The items that have every one of these words."""
    return np.all([keywords.scores(word) > 0 for word in content_words(text)], axis=0)


def quoting(index: LibraryIndex, phrase: str) -> np.ndarray:
    """The items that have a folded phrase word for word, within one text: a description, a block or a tag, say."""
    # The trailing space stays unconsumed, as it may be the next match's leading one.
    pattern, wording = re.compile(re.escape(f" {phrase}".encode()) + b"(?= )"), index.wording
    # Pages are long, and all their words are in the keyword index, so only those that have the words are read.
    worth_reading = ~index.is_page | spelling(index.keywords, phrase)
    stretches = wording.offsets[np.flatnonzero(np.diff(worth_reading, prepend=False, append=False))].reshape(-1, 2)
    starts = [match.start() for ends in stretches.tolist() for match in pattern.finditer(wording.data.data, *ends)]
    found = np.zeros(len(index), bool)
    found[np.searchsorted(wording.offsets, starts, side="right") - 1] = True
    return found
