"""What SigLIP's vectors say of a library's pictures."""

from dataclasses import dataclass, fields
from functools import cached_property, reduce

import numpy as np
from scipy.special import expit

from kxsite.engine.encoders.siglip import COSINE_LOG_ODDS
from mediaretrieval.engine import vocabulary
from mediaretrieval.engine.splice import Splice

# Cosines between a text and a picture are small: 0.1 is a sure match.
PLAIN = 0.075
# A logistic regression on `Evidence.features`. docs/internals/figures.md says what it was fitted to.
WEIGHTS = {
    "intercept": 0.5,
    "cosine": 32.1,
    "fit": 38.6,
    "log_kinds": -0.27,
    "outdone": -35.1,
    "animal": -2.33,
    "fit_as_animal": 25.9,
    "outdone_as_animal": -42.5,
    "any_word": -62.2,
    "feedback": 2.02,
    "log_share": 0.63,
    "usual_cosine": -48.7,
    "usual_fit": 52.3,
    "best_fit": -23.9,
}
MIN_SHARE = 0.004  # of pictures that are of a thing. The regression never saw less, and one photo in a million counts.
BACKGROUND_PSEUDO_COUNT = 5  # in a library that is all of one kind, nothing shows what a miss scores
HUB_SCALE = 60.0
PROFILE_WEIGHT = 0.5  # of what two pictures are of, beside how alike they look


@dataclass(frozen=True)
class Evidence:
    """That pictures show a thing."""

    features: dict[str, np.ndarray | float]
    presence: float  # the chance that the library has it at all
    lead: np.ndarray  # each picture's cosine, less its mean to any word and less what a rival is ahead by

    @property
    def log_odds(self) -> np.ndarray:
        """If the library has it."""
        return np.asarray(sum(WEIGHTS[name] * value for name, value in self.features.items()), np.float32)


@dataclass
class PictureScorer:
    """A row of each array for each item, which depends on no other item. They take seconds to work out."""

    vectors: np.ndarray  # zeros for an item without one
    known: np.ndarray
    labels: np.ndarray  # its cosine to each of the vocabulary's words, stored word by word
    best_label: np.ndarray
    mean_label: np.ndarray
    nearness: np.ndarray  # to any text
    profiles: np.ndarray

    @classmethod
    def of(cls, vectors: np.ndarray) -> "PictureScorer":
        words = vocabulary.load()
        labels = (words.vectors @ vectors.T).T
        best = np.maximum(labels.max(axis=1), PLAIN)  # a picture may be of something that the list lacks
        nearness = np.log(np.exp(HUB_SCALE * labels).sum(axis=1)) / HUB_SCALE
        known = np.asarray(vectors.any(axis=1))
        return cls(vectors, known, labels, best, labels.mean(axis=1), nearness, words.profiles(vectors))

    @classmethod
    def spliced(
        cls, old: "PictureScorer | None", new: "PictureScorer | None", splice: Splice
    ) -> "PictureScorer | None":
        """None stands for items without vectors."""
        vectors = splice.vectors(*(scorer.vectors if scorer else None for scorer in (old, new)))
        if vectors is None:
            return None
        if old is None:
            return cls.of(vectors)
        if vectors is old.vectors:
            return old
        count = max((run.stop for run in splice.runs if run.is_new), default=0)
        new = new or cls.of(np.zeros((count, vectors.shape[1]), np.float32))
        others = (splice.array(getattr(old, part.name), getattr(new, part.name)) for part in fields(cls)[1:])
        spliced = cls(vectors, *others)
        spliced.labels = np.asfortranarray(spliced.labels)
        return spliced

    def evidence(self, asked: np.ndarray, kinds: list[int]) -> Evidence:
        """For the vector of a word or two, and the positions of its kinds in the vocabulary.

        A thing in the background scores no higher than a chance likeness does, so no fixed cosine tells them apart.
        Faint matches count as far as other pictures prove that the library has such things.
        """
        cosines = self.vectors @ asked
        # Nobody captions a cat "an animal", so the model scores a broad word low, and its kinds stand in for it.
        fit = np.maximum(cosines, self._best_of(kinds))
        rivals = vocabulary.load().rivals(asked, kinds)
        outdone = np.maximum(self._best_of(rivals) - fit, 0)
        # The chance that it is the very subject of each picture: that no other word fits it better.
        subject = expit(COSINE_LOG_ODDS * (fit - self.best_label - outdone) + 1) * self.known
        others = self.known * (1 - subject)
        others /= others.sum() + BACKGROUND_PSEUDO_COUNT
        is_animal = float(vocabulary.load().is_animal(asked))
        features = {
            "intercept": 1.0,
            "cosine": cosines,
            "fit": fit,
            "outdone": outdone,
            "log_kinds": np.log1p(len(kinds)),  # the best of many words fits better by chance
            # An animal is nearly always the subject, where a chair or a car is as often in the background.
            "animal": is_animal,
            "fit_as_animal": fit * is_animal,
            "outdone_as_animal": outdone * is_animal,
            "any_word": self.mean_label,
            "feedback": self._feedback(subject),
            "log_share": np.log(max(subject.sum() / self.known.sum(), MIN_SHARE)),
            "usual_cosine": others @ cosines,
            "usual_fit": others @ fit,
            "best_fit": fit[self.known].max(),
        }
        return Evidence(features, float(expit(20 * (subject.max() - 0.3))), cosines - self.mean_label - outdone)

    def depicting(self, asked: np.ndarray) -> np.ndarray:
        """Cosines to a description, corrected for hubs: the pictures that are near to any text."""
        return self.vectors @ asked - self._hubness

    def resembling(self, photo: np.ndarray) -> np.ndarray:
        """The cosine alone makes a train as like a cat as two birds are alike, so what both are of counts too."""
        words = vocabulary.load()
        return self.vectors @ photo + PROFILE_WEIGHT * (self.profiles @ words.profiles(photo[None])[0])

    def _feedback(self, weights: np.ndarray) -> np.ndarray:
        """Rocchio's: the mean cosine to the other weighted pictures, as seen from the library's centre."""
        total = weights.sum() + 0.5
        scaled = (weights / self._distances / total).astype(np.float32)
        direction = scaled @ self.vectors - scaled.sum() * self._centre
        return (self.vectors @ direction - self._centre @ direction) / self._distances - weights / total

    def _best_of(self, words: list[int]) -> np.ndarray:
        """Each picture's highest cosine to some of the vocabulary's words."""
        return reduce(np.maximum, (self.labels[:, word] for word in words), np.full(len(self.known), -1, np.float32))

    @cached_property
    def _hubness(self) -> np.ndarray:
        """Querybank normalisation, with the vocabulary as the bank."""
        return (self.nearness - self.nearness[self.known].mean()).astype(np.float32) * self.known

    @cached_property
    def _centre(self) -> np.ndarray:
        return self.vectors.sum(axis=0) / np.float32(self.known.sum() + 1)  # the 1 keeps it off a lone picture

    @cached_property
    def _distances(self) -> np.ndarray:
        return np.sqrt(1 - 2 * (self.vectors @ self._centre) + self._centre @ self._centre)
