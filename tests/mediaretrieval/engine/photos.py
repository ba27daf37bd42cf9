"""Vectors that stand for photos, so that ranking and clustering can be tested without running the picture model."""

import numpy as np

from mediaretrieval.engine import vocabulary


def photos_of(things):
    """As with real photos, each is at a cosine of about 0.1 to its word, and at 0.5 or so to any other photo."""
    words = vocabulary.load()
    unsaid = np.linalg.svd(words.vectors)[2][len(words.words) :]  # the directions that no word has
    subjects = words.vectors[[words.words.index(thing) for thing in things]] - words.vectors.mean(axis=0)
    subjects *= 0.1 / (subjects * (subjects + words.vectors.mean(axis=0))).sum(axis=1, keepdims=True)
    own = np.random.default_rng(0).normal(size=(len(things), len(unsaid))) @ unsaid / np.sqrt(len(unsaid))
    photos = subjects + 0.7 * unsaid[0] + 0.55 * own
    return (photos / np.linalg.norm(photos, axis=1, keepdims=True)).astype(np.float32)


class Words:
    """Stands in for the text half of the model, for the vocabulary's own words."""

    def texts(self, texts):
        words = vocabulary.load()
        prompts = list(map(vocabulary.prompt, words.words))
        return words.vectors[[prompts.index(text) for text in texts]]

    def knows(self, word):
        return False
