"""What SigLIP's vectors say of a library's pictures."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logsumexp

from kxsite.engine.encoders.siglip import COSINE_LOG_ODDS
from mediaretrieval.engine import vocabulary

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
    vectors: np.ndarray
    known: np.ndarray

    def evidence(self, asked: np.ndarray, kinds: list[int]) -> Evidence:
        """For the vector of a word or two, and the positions of its kinds in the vocabulary.

        A thing in the background scores no higher than a chance likeness does, so no fixed cosine tells them apart.
        Faint matches count as far as other pictures prove that the library has such things.
        """
        cosines = self.vectors @ asked
        # Nobody captions a cat "an animal", so the model scores a broad word low, and its kinds stand in for it.
        fit = np.maximum(cosines, self._labels[kinds].max(axis=0, initial=-1))
        rivals = vocabulary.load().rivals(asked, kinds)
        outdone = np.maximum(self._labels[rivals].max(axis=0, initial=-1) - fit, 0)
        # The chance that it is the very subject of each picture: that no other word fits it better.
        subject = expit(COSINE_LOG_ODDS * (fit - self._best_label - outdone) + 1) * self.known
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
            "any_word": self._mean_label,
            "feedback": self._feedback(subject),
            "log_share": np.log(max(subject.sum() / self.known.sum(), MIN_SHARE)),
            "usual_cosine": others @ cosines,
            "usual_fit": others @ fit,
            "best_fit": fit[self.known].max(),
        }
        return Evidence(features, float(expit(20 * (subject.max() - 0.3))), cosines - self._mean_label - outdone)

    def depicting(self, asked: np.ndarray) -> np.ndarray:
        """Cosines to a description, corrected for hubs: the pictures that are near to any text."""
        return self.vectors @ asked - self._hubness

    def resembling(self, photo: np.ndarray) -> np.ndarray:
        """The cosine alone makes a train as like a cat as two birds are alike, so what both are of counts too."""
        words = vocabulary.load()
        return self.vectors @ photo + PROFILE_WEIGHT * (self._profiles @ words.profiles(photo[None])[0])

    def _feedback(self, weights: np.ndarray) -> np.ndarray:
        """Rocchio's: the mean cosine to the other weighted pictures, as seen from the library's centre."""
        total = weights.sum() + 0.5
        scaled = (weights / self._distances / total).astype(np.float32)
        direction = scaled @ self.vectors - scaled.sum() * self._centre
        return (self.vectors @ direction - self._centre @ direction) / self._distances - weights / total

    @cached_property
    def _labels(self) -> np.ndarray:
        """The vocabulary's words × the pictures."""
        return vocabulary.load().vectors @ self.vectors.T

    @cached_property
    def _best_label(self) -> np.ndarray:
        return np.maximum(self._labels.max(axis=0), PLAIN)  # a picture may be of something that the list lacks

    @cached_property
    def _mean_label(self) -> np.ndarray:
        return self._labels.mean(axis=0)

    @cached_property
    def _hubness(self) -> np.ndarray:
        """Querybank normalisation, with the vocabulary as the bank."""
        nearness = logsumexp(HUB_SCALE * self._labels, axis=0) / HUB_SCALE
        return (nearness - nearness[self.known].mean()).astype(np.float32) * self.known

    @cached_property
    def _profiles(self) -> np.ndarray:
        return vocabulary.load().profiles(self.vectors)

    @cached_property
    def _centre(self) -> np.ndarray:
        return self.vectors.sum(axis=0) / np.float32(self.known.sum() + 1)  # the 1 keeps it off a lone picture

    @cached_property
    def _distances(self) -> np.ndarray:
        return np.sqrt(1 - 2 * (self.vectors @ self._centre) + self._centre @ self._centre)
