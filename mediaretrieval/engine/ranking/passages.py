"""The passages of a library's pages, which are what a search of pages compares and quotes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kxsite.engine.arrays import Strings
from kxsite.engine.text.bm25 import KeywordIndex
from mediaretrieval.engine.documents import Document, passage_offsets
from mediaretrieval.engine.ranking.stems import keyword_index, stems_of_each
from mediaretrieval.engine.splice import Bags, Splice


@dataclass
class Passages:
    offsets: np.ndarray  # item i has the passages from offsets[i] up to offsets[i + 1]; an image has none
    texts: Strings
    stems: Bags
    keywords: KeywordIndex
    vectors: np.ndarray | None  # unit rows, or zeros for a passage that has no vector yet

    @classmethod
    def of(cls, documents: Sequence[Document], vectors: np.ndarray | None) -> "Passages":
        texts = [text for document in documents for text in document.excerpts]
        stems = stems_of_each(texts)
        return cls(passage_offsets(documents), Strings.of(texts), stems, keyword_index(stems), vectors)

    def spliced(self, new: "Passages", of_items: Splice) -> "Passages":
        offsets, splice = of_items.ragged(self.offsets, new.offsets)
        texts, vectors = splice.strings(self.texts, new.texts), splice.vectors(self.vectors, new.vectors)
        if texts is self.texts:
            return replace(self, offsets=offsets, vectors=vectors)
        stems, _ = splice.bags(self.stems, new.stems)
        return Passages(offsets, texts, stems, keyword_index(stems), vectors)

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
