"""The list of words, and their vectors, which ship with KX because they take minutes to make."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy.special import softmax

from kxsite.engine.arrays import best, unit_vectors
from kxsite.engine.encoders.siglip import COSINE_LOG_ODDS
from kxsite.engine.text import wordnet
from kxsite.engine.text.lexicon import NOUN
from kxsite.engine.text.words import folded

WORDS = Path(__file__).with_name("words.txt")
VECTORS = Path(__file__).with_name("vectors.npz")
MIN_COSINE = 0.05  # between a picture and a word that may name it
BEST_WORDS = 6
RIVAL_GAP = 0.02  # a word that is nearly as close to a text as the closest may be what the text means


@dataclass(frozen=True)
class Label:
    word: str
    basic: str  # what most people would call it: "bird" for a heron, but "dog" for a dog
    heading: str  # its broad class, if it has one


@dataclass(frozen=True)
class Vocabulary:
    labels: list[Label]
    vectors: np.ndarray

    @cached_property
    def words(self) -> list[str]:
        return [label.word for label in self.labels]

    def best(self, pictures: np.ndarray) -> list[list[Label]]:
        """The few words that fit each picture, the best first."""
        return [
            [self.labels[at] for at in best(cosines, BEST_WORDS) if cosines[at] >= MIN_COSINE]
            for cosines in pictures @ self.vectors.T
        ]

    def profiles(self, pictures: np.ndarray) -> np.ndarray:
        """The root of each basic word's probability, so that a dot product is a Bhattacharyya coefficient."""
        probabilities = softmax(COSINE_LOG_ODDS * (pictures @ self.vectors.T), axis=1)
        return np.sqrt(probabilities @ self._basic_words) * pictures.any(axis=1, keepdims=True)

    def rivals(self, text: np.ndarray, kinds: list[int]) -> list[int]:
        """The other things of a text's class, which the model may take for it: a horse for a giraffe."""
        cosines = self.vectors @ text
        nearest = self.labels[cosines.argmax()]
        meant = {nearest.basic, *(self.words[at] for at in kinds)}
        return [
            position
            for position, label in enumerate(self.labels)
            if nearest.heading not in ("", "people") and label.heading == nearest.heading
            if label.word not in meant and label.basic != nearest.word and cosines[position] < cosines.max() - RIVAL_GAP
        ]

    def is_animal(self, text: np.ndarray) -> bool:
        return self.labels[(self.vectors @ text).argmax()].heading == "animal"

    def listed_under(self, term: str) -> list[str]:
        """The words that the list itself files under a folded term. WordNet does not know that a bus is a vehicle."""
        forms = {term, *wordnet.load().lemmas(term)[:1]}
        return [label.word for label in self.labels if forms & {label.heading, label.basic} and label.word not in forms]

    def kinds_of(self, term: str) -> list[int]:
        """The positions of the words that are a folded term's synonyms, or kinds of it."""
        english, listed = wordnet.load(), self.listed_under(term)
        return [
            position
            for position, (word, sense) in enumerate(zip(self.words, self._senses, strict=True))
            if word in listed or (sense is not None and english.is_under(sense, term))
        ]

    @cached_property
    def spellings(self) -> list[str]:
        """The single words that a picture can be found by: these, their synonyms, and what they are kinds of."""
        english = wordnet.load()
        related = (each for word in self.words for each in (*english.synonyms(word), *english.broader(word)))
        return sorted(filter(str.isalpha, {*self.words, *(label.heading for label in self.labels), *related}))

    @cached_property
    def _basic_words(self) -> np.ndarray:
        """Words × basic words."""
        basics, columns = np.unique([label.basic for label in self.labels], return_inverse=True)
        return np.eye(len(basics), dtype=np.float32)[columns]

    @cached_property
    def _senses(self) -> list[int | None]:
        """Each word's commonest sense as a noun."""
        english = wordnet.load()
        nouns = ([s for s in english.all_senses(folded(word)) if english.parts[s] == NOUN] for word in self.words)
        return [next(iter(senses), None) for senses in nouns]


def prompt(thing: str) -> str:
    """Worded so that a thing in the background counts too."""
    return f"a photo containing {thing}"


def read_labels() -> list[Label]:
    labels: dict[str, Label] = {}
    heading = ""
    for line in WORDS.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            basic = line.rpartition(":")[0]
            labels |= {word: Label(word, basic or word, heading) for word in re.split(r"[:,] ", line)}
    return list(labels.values())


@cache
def load() -> Vocabulary:
    with np.load(VECTORS) as stored:
        return Vocabulary(read_labels(), unit_vectors(stored["vectors"].astype(np.float32)))
