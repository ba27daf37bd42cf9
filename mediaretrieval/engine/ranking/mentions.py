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
from mediaretrieval.engine.ranking.index import LibraryIndex


@dataclass
class TermMention:
    """Where one term of a query is met: by itself, by a synonym or by a kind of it."""

    term: str
    by_term: np.ndarray  # how surely each of the library's terms is this one or a kind of it
    by_item: np.ndarray  # the best of each item's terms
    spelt: np.ndarray  # the items that have its very words, in any inflection

    @classmethod
    def of(cls, index: LibraryIndex, term: str) -> "TermMention":
        by_term = index.hierarchy.kinds_of(wordnet.load(), term)
        return cls(term, by_term, index.terms.best_of(by_term), spelling(index.keywords, term))

    @cached_property
    def strength(self) -> np.ndarray:
        return np.maximum(self.by_item, self.spelt)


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
    pattern = re.escape(f" {phrase}".encode()) + b"(?= )"
    starts = [match.start() for match in re.finditer(pattern, index.wording.data.data)]
    found = np.zeros(len(index), bool)
    found[np.searchsorted(index.wording.offsets, starts, side="right") - 1] = True
    return found
