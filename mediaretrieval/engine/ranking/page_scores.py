"""How well each page matches some words, by its best passage and as a whole, and which lines to quote from it."""

from dataclasses import dataclass

import numpy as np

from kxsite.engine.arrays import best
from kxsite.engine.encoders import TextEncoders
from kxsite.engine.text import wordnet
from kxsite.engine.text.fusion import Signal
from kxsite.engine.text.query import Query
from kxsite.engine.text.words import content_words, folded
from mediaretrieval.engine.ranking.image_scores import is_intelligible
from mediaretrieval.engine.ranking.index import LibraryIndex
from mediaretrieval.engine.ranking.match import COVERED, COVERED_ALONE, SEMANTIC_COVERAGE, SURE, Curve, Match
from mediaretrieval.engine.ranking.mentions import TermMention, mentions, weighted_coverage
from mediaretrieval.engine.ranking.snippets import Snippet, snippet

# Each signal's weight, and the least deviation that it is standardised by.
PAGE_KEYWORDS = (0.5, 0.1)
PASSAGE_KEYWORDS = (0.25, 0.1)
CONCEPTS = (0.25, 0.03)
PASSAGE_MEANING = (1.0, 0.08)
FEEDBACK = (1.0, 0.08)
FEEDBACK_DEPTH = 3
# From each measure to the chance that it gives on its own.
MEANT = Curve(0.44, 0.05)  # the cosine to a passage
# A long text has some kind of nearly anything, so a synonym or a kind counts only in a passage on the subject.
ON_THE_SUBJECT = Curve(0.25, 0.04)
DWELT_ON = Curve(0.012, 0.002)  # or, without a model, if this share of the page's terms are such
MAX_RELATED_WORDS = 10  # that are highlighted for each term of the query


@dataclass
class PassageScores:
    """A query, compared with every passage."""

    index: LibraryIndex
    query: Query
    mentions: list[TermMention]
    keywords: np.ndarray  # by passage
    cosines: np.ndarray  # by passage; zeros without a model

    @classmethod
    def of(cls, index: LibraryIndex, query: Query, encoders: TextEncoders) -> "PassageScores":
        passages, text = index.passages, query.wanted
        cosines = np.zeros(len(passages.texts), np.float32)
        if encoders.sentences and passages.vectors is not None and is_intelligible(text, encoders):
            cosines = passages.vectors @ encoders.sentences.texts([text])[0]
        return cls(index, query, mentions(index, text), _scaled(passages.keywords.scores(text)), cosines)

    def match(self) -> Match:
        index, text, pages = self.index, self.query.wanted, self.index.is_page
        match = Match(len(index), mentions=self.mentions)
        if not self.mentions:
            return match
        match.signals += [
            Signal(_scaled(index.keywords.scores(text) * pages), pages, *PAGE_KEYWORDS),
            Signal(index.passages.best_of(self.keywords), pages, *PASSAGE_KEYWORDS),
            Signal(index.concepts.similarities(wordnet.load(), [text]), pages, *CONCEPTS),
        ]
        match.chances.append(SURE * np.all([mention.spelt for mention in self.mentions], axis=0))
        coverage = weighted_coverage(index, self.mentions)
        covered = COVERED(coverage) if match.is_specific else SURE * match.met
        chances = COVERED_ALONE(coverage) if match.is_specific else covered * self._dwelling()
        if index.sentences is not None and self.cosines.any():
            encoded, cosines = pages & index.has_sentence, index.passages.best_of(self.cosines)
            match.signals.append(Signal(cosines, encoded, *PASSAGE_MEANING))
            meant = MEANT(cosines)
            match.explain(meant, "A passage is close in meaning", "A passage is loosely related", SEMANTIC_COVERAGE)
            chances = np.where(encoded, np.maximum(meant, covered * ON_THE_SUBJECT(cosines)), chances)
            match.signals.append(Signal(_feedback_similarity(index.sentences, match, encoded), encoded, *FEEDBACK))
        (match.chances_if_close if match.is_specific else match.chances).append(chances)
        return match

    def _dwelling(self) -> np.ndarray:
        terms = self.index.terms
        shares = [terms.matrix @ each.by_term / np.maximum(terms.held.sizes, 1) for each in self.mentions]
        return DWELT_ON(np.min(np.where([each.spelt for each in self.mentions], 1, shares), axis=0))

    def quote(self, row: int) -> Snippet:
        """From the page's best passage among those that have a phrase, or else a word, that can be highlighted."""
        passages, sought = self.index.passages, self._sought(row)
        own = passages.of_item(row)
        has_word = passages.keywords.have_any(np.arange(own.start, own.stop), " ".join(sought))
        order = own.start + np.lexsort([-(self.keywords[own] + self.cosines[own]), ~has_word])
        phrased = (at for phrase in self.query.phrases for at in order if self._has(at, phrase))
        return snippet(passages.texts[next(phrased, order[0])], sought, self.query.phrases)

    def _sought(self, row: int) -> list[str]:
        """The query's words and, for each that the page lacks, its synonyms and kinds there."""
        terms, own = self.index.terms, self.index.terms.held[row]
        lacking = [mention for mention in self.mentions if not mention.spelt[row]]
        related = [terms.names[term] for each in lacking for term in own[each.by_term[own] > 0][:MAX_RELATED_WORDS]]
        return content_words(" ".join([self.query.wanted, *related]))

    def _has(self, passage: int, phrase: str) -> bool:
        return f" {phrase} " in f" {folded(self.index.passages.texts[passage])} "


def _feedback_similarity(vectors: np.ndarray, match: Match, encoded: np.ndarray) -> np.ndarray:
    """Pseudo-relevance feedback: each page's similarity to the best matches, which have words that the query lacks."""
    found = np.flatnonzero(encoded & match.found())
    scores = match.fused()[found]
    leaders = best(scores, FEEDBACK_DEPTH)
    weights = np.exp(scores[leaders] - scores.max(initial=0))  # softmax: a lone good match is not outvoted
    return vectors @ (weights / weights.sum() @ vectors[found[leaders]]).astype(np.float32)


def _scaled(scores: np.ndarray) -> np.ndarray:
    return scores / (scores.max() or 1)
