"""The words of a passage, of its own markup and of its containers' markup, as evidence for a linear model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from zlib import crc32

import numpy as np

from mediaretrieval.engine.baps.layout import Layout

FIELDS = 3
BUCKETS = 1 << 15


@dataclass(frozen=True)
class HashedBags:
    """Bags of words by feature hashing, as a sparse matrix. A row of n words has 1/√n for each."""

    count: int
    rows: np.ndarray
    buckets: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, bags: Sequence[Collection[bytes]]) -> "HashedBags":
        lengths = np.array([len(bag) for bag in bags])
        rows = np.repeat(np.arange(len(bags)), lengths)
        buckets = np.fromiter(map(crc32, chain.from_iterable(bags)), int, len(rows)) % BUCKETS
        return cls(len(bags), rows, buckets, lengths[rows] ** -0.5)

    def times(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows, weights[self.buckets] * self.values, minlength=self.count)


@dataclass(frozen=True)
class BlockVocabulary:
    text: HashedBags
    own: HashedBags
    own_rows: np.ndarray  # for each passage
    around: HashedBags
    around_rows: np.ndarray  # for each passage and level
    reach: np.ndarray  # how much each of those containers says of the passage: nothing, if it is the whole page

    @classmethod
    def of(cls, layout: Layout) -> "BlockVocabulary":
        return cls(
            HashedBags.of([[b"^" + b" ".join(words[:2]), *words] for words in layout.openings]),
            HashedBags.of(layout.own_markup.words),
            layout.own_markup.numbers,
            HashedBags.of(layout.container_markup.words),
            layout.container_markup.numbers[layout.ancestors],
            (1 - layout.container_sizes / layout.container_sizes[-1])[layout.ancestors],
        )

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """Each field's evidence that a passage is content. `weights` is FIELDS × BUCKETS."""
        inherited = (self.around.times(weights[2])[self.around_rows] * self.reach).sum(axis=1)
        return np.array([self.text.times(weights[0]), self.own.times(weights[1])[self.own_rows], inherited])
