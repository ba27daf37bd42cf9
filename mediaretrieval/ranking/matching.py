"""How well each item matches some words, a photo or another item, before its cluster has any say."""

from dataclasses import dataclass, field

import numpy as np

from kxsite.encoders import TextEncoder, TextEncoders
from kxsite.language import wordnet
from kxsite.language.fusion import Signal
from mediaretrieval.ranking.index import Index
from mediaretrieval.ranking.mentions import Mention, coverage, mentions

# Cosines from which one signal is reason enough to show an item.
SENTENCE_FLOOR = 0.35
PICTURE_FLOOR = 0.03
CONCEPT_FLOOR = 0.25
LOOKALIKE_FLOOR = 0.45


@dataclass
class Match:
    signals: list[Signal] = field(default_factory=list)
    grounds: list[tuple[str, np.ndarray]] = field(default_factory=list)  # a reason, and the items that it holds for
    mentions: list[Mention] = field(default_factory=list)

    def __add__(self, other: "Match") -> "Match":
        return Match(self.signals + other.signals, self.grounds + other.grounds, self.mentions + other.mentions)

    def found(self, size: int) -> np.ndarray:
        """The items above the floor: those for which there is a reason to give."""
        held = [items for _, items in self.grounds] + [mention.strength > 0 for mention in self.mentions]
        return np.any([np.zeros(size, bool), *held], axis=0)


def by_words(index: Index, text: str, encoders: TextEncoders) -> Match:
    english = wordnet.load()
    found = mentions(index, text)
    if not found:
        return Match()
    keywords = index.keywords.scores(text)
    worded = index.has_terms | (keywords > 0)
    match = Match(mentions=found)
    match.signals += [
        Signal(coverage(index, found), 0.3, 0.25, worded),
        Signal(keywords / (keywords.max() or 1), 0.1, 0.25, worded),
        Signal(index.concepts.similarities(english, [text]), 0.1, 0.1, worded),
    ]
    if not any(english.all_senses(mention.term) or mention.spelt.any() for mention in found):
        return match
    if index.sentences is not None and encoders.sentences:
        cosines = index.sentences @ encoders.sentences.texts([text])[0]
        match.signals.append(Signal(cosines, 0.5, 0.1, index.has_sentence))
        match.grounds.append(("Its words are close in meaning", cosines >= SENTENCE_FLOOR))
    if index.pictures is not None and encoders.pictures:
        cosines = showing(index.pictures, text, encoders.pictures)
        match.signals.append(Signal(cosines, 1.5, 0.02, index.has_picture))
        match.grounds.append(("The picture fits your words", cosines >= PICTURE_FLOOR))
    return match


def showing(pictures: np.ndarray, text: str, encoder: TextEncoder) -> np.ndarray:
    return pictures @ encoder.texts([f"a photo of {text}"])[0]


def by_photo(index: Index, photo: np.ndarray, reason: str = "Looks like your photo") -> Match:
    if index.pictures is None:
        return Match()
    cosines = index.pictures @ photo
    return Match([Signal(cosines, 1.5, 0.05, index.has_picture)], [(reason, cosines >= LOOKALIKE_FLOOR)])


def by_example(index: Index, row: int) -> Match:
    match = Match()
    if index.pictures is not None and index.has_picture[row]:
        match += by_photo(index, index.pictures[row], "Looks alike")
    if index.has_terms[row]:
        cosines = index.concepts.similarities(wordnet.load(), index.terms_of(row))
        alike = cosines >= CONCEPT_FLOOR
        match.signals.append(Signal(cosines, 0.5, 0.1, index.has_terms))
        if index.sentences is not None and index.has_sentence[row]:
            cosines = index.sentences @ index.sentences[row]
            alike |= cosines >= SENTENCE_FLOOR
            match.signals.append(Signal(cosines, 0.5, 0.1, index.has_sentence))
        match.grounds.append(("Is described in a similar way", alike))
    return match
