"""The passages of a library's pages, which are what a search of pages compares and quotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kxsite.files.arrays import Strings
from kxsite.language.keywords import Field, KeywordIndex
from mediaretrieval.ranking.entry import Entry


@dataclass
class Passages:
    offsets: np.ndarray  # item i has the passages from offsets[i] up to offsets[i + 1]; an image has none
    texts: Strings
    keywords: KeywordIndex
    vectors: np.ndarray | None  # unit rows, or zeros for a passage that has no vector yet

    @classmethod
    def of(cls, entries: Sequence[Entry], vectors: np.ndarray | None) -> "Passages":
        texts = [text for entry in entries for text in entry.excerpts]
        rows = np.arange(len(texts))
        keywords = KeywordIndex.of(len(texts), texts, [Field(rows, rows, 1.0)])
        return cls(_offsets(entries), Strings.of(texts), keywords, vectors)

    @cached_property
    def is_page(self) -> np.ndarray:
        return np.diff(self.offsets) > 0

    def of_item(self, row: int) -> slice:
        return slice(int(self.offsets[row]), int(self.offsets[row + 1]))

    def best_of(self, values: np.ndarray) -> np.ndarray:
        """Given a value for each passage, the highest in each item, or zero for an image."""
        highest = np.zeros(len(self.is_page), np.float32)
        highest[self.is_page] = np.maximum.reduceat(values, self.offsets[:-1][self.is_page])
        return highest


def with_pages(
    entries: Sequence[Entry], sentences: np.ndarray | None, passages: np.ndarray | None
) -> np.ndarray | None:
    """A sentence vector for each entry: an image's own, and for a page the direction of its passages' mean."""
    if passages is None:
        return sentences
    offsets, count = _offsets(entries), len(passages)
    held = sparse.csr_array((np.ones(count, np.float32), np.arange(count), offsets), shape=(len(entries), count))
    pooled = held @ passages
    pooled /= np.maximum(np.linalg.norm(pooled, axis=1, keepdims=True), 1e-9)
    return pooled if sentences is None else np.where(np.diff(offsets)[:, None] > 0, pooled, sentences)


def _offsets(entries: Sequence[Entry]) -> np.ndarray:
    return np.cumsum([0, *(len(entry.excerpts) for entry in entries)])
