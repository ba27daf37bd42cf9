"""The words of a passage, of its own markup and of its containers' markup, as evidence for a linear model."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain

import numpy as np

from mediaretrieval.pages.hints import bucket
from mediaretrieval.pages.layout import Layout

FIELDS = 3
_WORDS_READ = 30


@dataclass(frozen=True)
class Bags:
    """A sparse matrix: the buckets of each row's words, scaled to unit length."""

    count: int
    rows: np.ndarray
    buckets: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, bags: list[Collection[int]]) -> "Bags":
        lengths = np.array([len(bag) for bag in bags])
        rows = np.repeat(np.arange(len(bags)), lengths)
        return cls(len(bags), rows, np.fromiter(chain.from_iterable(bags), int), lengths[rows] ** -0.5)

    def times(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows, weights[self.buckets] * self.values, minlength=self.count)


@dataclass(frozen=True)
class Vocabulary:
    text: Bags
    own: Bags
    containers: Bags
    ancestors: np.ndarray
    reach: np.ndarray  # how much each container's words say of a passage in it: nothing, if it is the whole page

    @classmethod
    def of(cls, layout: Layout) -> "Vocabulary":
        return cls(
            Bags.of([_text_buckets(words) for words in layout.words]),
            Bags.of([buckets for _, buckets in layout.own_labels]),
            Bags.of([buckets for _, buckets in layout.container_labels]),
            layout.ancestors,
            1 - layout.container_sizes / layout.sizes.sum(),
        )

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """Each field's evidence that a passage is content. `weights` is FIELDS × BUCKETS."""
        inherited = (self.containers.times(weights[2]) * self.reach)[self.ancestors].sum(axis=1)
        return np.array([self.text.times(weights[0]), self.own.times(weights[1]), inherited])


def _text_buckets(words: list[str]) -> set[int]:
    opening = ["0" if word.isdigit() else word for word in words[:_WORDS_READ]]
    return {*map(bucket, opening), bucket(f"^{' '.join(opening[:1])}"), bucket(f"^{' '.join(opening[:2])}")}
