"""How well each item matches some words, a photo or another item, before its cluster has any say."""

from dataclasses import dataclass, field

import numpy as np

from kxsite.engine.encoders import TextEncoder, TextEncoders
from kxsite.engine.text import wordnet
from kxsite.engine.text.fusion import Signal, fuse
from kxsite.engine.text.terms import terms
from mediaretrieval.engine.ranking.index import LibraryIndex
from mediaretrieval.engine.ranking.mentions import TermMention, mentions, weighted_coverage
from mediaretrieval.engine.ranking.siglip_scores import PLAIN, PictureScorer

# Each signal's weight, and the least deviation that it is standardised by.
# Two people's captions of one photo agree far less than either agrees with the picture, hence its lead.
COVERAGE = (0.04, 0.25)
KEYWORDS = (0.02, 0.25)
CONCEPTS = (0.01, 0.1)
SENTENCE = (0.2, 0.1)
PICTURE = (1.0, 0.025)
FEEDBACK = (0.3, 0.1)
LOOKALIKE = (1.0, 0.1)
WORDED_ALIKE = (0.5, 0.1)
# But no picture shows that it is of a "holiday" or from "Norway". So an item gains this many standard deviations if its
# words meet the whole query, and as many for having the query's names and numbers.
BONUS = 2.0
MAX_TOPIC_LENGTH = 2  # terms. Up to here a query asks for all of a kind; beyond, it describes one picture.

# Cosines from which one signal is reason enough to show an item.
SENTENCE_FLOOR = 0.4
CONCEPT_FLOOR = 0.25
LOOKALIKE_FLOOR = 0.55
MAX_GAP = 0.1  # below the picture that best fits a description
DESCRIPTION_OFFSET = 0.015  # one wrong detail costs the right picture much, and chance seldom fits them all
BROAD_WORD_OFFSET = 0.02  # nobody captions a cat "an animal", so the model scores broad words low throughout

# How much of a query an item answers on a model's word alone, where one that has all of its terms answers 1.
PICTURE_COVERAGE, SEMANTIC_COVERAGE, LOOSE_COVERAGE = 0.9, 0.6, 0.4


@dataclass
class Match:
    size: int
    signals: list[Signal] = field(default_factory=list)
    grounds: list[tuple[str, np.ndarray]] = field(default_factory=list)  # a reason, and the items that it holds for
    mentions: list[TermMention] = field(default_factory=list)
    coverages: list[np.ndarray] = field(default_factory=list)  # of each item, on grounds other than its terms

    def __add__(self, other: "Match") -> "Match":
        return Match(
            self.size,
            self.signals + other.signals,
            self.grounds + other.grounds,
            self.mentions + other.mentions,
            self.coverages + other.coverages,
        )

    def accept(self, reason: str, items: np.ndarray, coverage: float | np.ndarray) -> None:
        self.grounds.append((reason, items))
        self.coverages.append(items * coverage)

    def coverage(self, row: int) -> float:
        """The share of the query that a found item answers. Unlike a score, it compares across libraries."""
        met = [mention.strength[row] for mention in self.mentions]
        return float(max([np.mean(met) if met else 1, *(coverages[row] for coverages in self.coverages)]))

    @property
    def is_specific(self) -> bool:
        return len(self.mentions) > MAX_TOPIC_LENGTH

    def fused(self) -> np.ndarray:
        return fuse(self.signals) if self.signals else np.zeros(self.size, np.float32)

    def scores(self) -> np.ndarray:
        scores = self.fused()
        if self.mentions:
            scores += BONUS * np.min([mention.strength for mention in self.mentions], axis=0)
        if names := [mention.spelt for mention in self.mentions if wordnet.load().is_name(mention.term)]:
            scores += BONUS * np.mean(names, axis=0)
        return scores

    def found(self) -> np.ndarray:
        """The items above the floor: those for which there is a reason to give."""
        held = [items for _, items in self.grounds] + [mention.strength > 0 for mention in self.mentions]
        return np.any([np.zeros(self.size, bool), *held], axis=0)


def by_words(index: LibraryIndex, text: str, encoders: TextEncoders) -> Match:
    match = Match(len(index), mentions=mentions(index, text))
    if not match.mentions:
        return match
    keywords = index.keywords.scores(text)
    worded = index.has_terms | (keywords > 0)
    match.signals += [
        Signal(weighted_coverage(index, match.mentions), worded, *COVERAGE),
        Signal(keywords / (keywords.max() or 1), worded, *KEYWORDS),
        Signal(index.concepts.similarities(wordnet.load(), [text]), worded, *CONCEPTS),
    ]
    denied = (index.denials.scores(text) > 0) & (keywords == 0)
    match.grounds.append(("Has your words, but after a negation", denied))
    if not is_intelligible(text, encoders):
        return match
    if index.sentences is not None and encoders.sentences and index.has_sentence.any():
        cosines = index.sentences @ encoders.sentences.texts([text])[0]
        match.signals.append(Signal(cosines, index.has_sentence, *SENTENCE))
        match.accept("Its words are close in meaning", cosines >= SENTENCE_FLOOR, SEMANTIC_COVERAGE)
    if index.picture_scorer and encoders.pictures:
        match += (_depicted if match.is_specific else _showing)(index.picture_scorer, text, encoders.pictures)
    return match


def is_intelligible(text: str, encoders: TextEncoders) -> bool:
    """Whether an encoder can be trusted with a text. They score "zzzz" as highly as a real word, so no floor would do.

    Nearly any letter, pair of letters or number is in the dictionary, so these vouch only for themselves.
    """
    english = wordnet.load()
    found = terms(english, text)
    telling = [term for term in found if len(term) > 2 and not term.isdigit()]
    known = [
        bool(english.all_senses(term) or (encoders.pictures and encoders.pictures.knows(term)))
        for term in telling or found
    ]
    return any(known) if telling else bool(known) and all(known)


def by_photo(index: LibraryIndex, photo: np.ndarray, reason: str = "Looks like your photo") -> Match:
    if not index.picture_scorer:
        return Match(len(index))
    signal = Signal(index.picture_scorer.similarity(photo[None]), index.has_picture, *LOOKALIKE)
    return Match(len(index), [signal], [(reason, index.picture_scorer.vectors @ photo >= LOOKALIKE_FLOOR)])


def by_example(index: LibraryIndex, row: int) -> Match:
    match = Match(len(index))
    if index.pictures is not None and index.has_picture[row]:
        match += by_photo(index, index.pictures[row], "Looks alike")
    if index.has_terms[row]:
        cosines = index.concepts.similarities(wordnet.load(), index.terms_of(row))
        alike = cosines >= CONCEPT_FLOOR
        match.signals.append(Signal(cosines, index.has_terms, *WORDED_ALIKE))
        if index.sentences is not None and index.has_sentence[row]:
            cosines = index.sentences @ index.sentences[row]
            alike |= cosines >= SENTENCE_FLOOR
            match.signals.append(Signal(cosines, index.has_sentence, *WORDED_ALIKE))
        match.grounds.append(("Is described in a similar way", alike))
    return match


def _showing(scorer: PictureScorer, topic: str, encoder: TextEncoder) -> Match:
    english = wordnet.load()
    cosines = scorer.showing(topic, encoder) + BROAD_WORD_OFFSET * all(map(english.is_broad, terms(english, topic)))
    similarity, fitting = scorer.with_feedback(cosines)
    signals = [Signal(cosines, scorer.known, *PICTURE), Signal(similarity, scorer.known, *FEEDBACK)]
    return _pictured(signals, cosines, fitting)


def _depicted(scorer: PictureScorer, description: str, encoder: TextEncoder) -> Match:
    cosines = scorer.vectors @ encoder.texts([description])[0] + DESCRIPTION_OFFSET
    fitting = scorer.known & (cosines >= max(scorer.floor(cosines), cosines.max() - MAX_GAP))
    return _pictured([Signal(cosines, scorer.known, *PICTURE)], cosines, fitting)


def _pictured(signals: list[Signal], cosines: np.ndarray, fitting: np.ndarray) -> Match:
    match = Match(len(cosines), signals)
    match.accept("The picture fits your words", fitting & (cosines >= PLAIN), PICTURE_COVERAGE)
    match.accept("The picture loosely fits your words", fitting & (cosines < PLAIN), LOOSE_COVERAGE)
    return match
