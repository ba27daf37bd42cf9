"""A keyword index: BM25 over several weighted fields (BM25F)."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count

import numpy as np
from scipy import sparse

from kxsite.engine.arrays import Rows, Strings, contains
from kxsite.engine.text.words import content_words, stems, words

K1 = 1.2  # how soon repeats of a word stop adding to the score
B = 0.75  # how much a long field is penalised


@dataclass
class Field:
    """Which of the texts each document has in this field, as pairs."""

    documents: np.ndarray
    texts: np.ndarray
    weight: float

    def counts(self, size: int, by_text: sparse.csr_array) -> sparse.csr_array:
        """How often each document has each stem in this field, given how often each text has it."""
        ones = np.ones(len(self.texts), np.float32)
        return sparse.csr_array((ones, (self.documents, self.texts)), shape=(size, by_text.shape[0])) @ by_text


@dataclass
class KeywordIndex:
    size: int
    stems: Strings
    postings: Rows  # stem → documents, with their scores

    @classmethod
    def of(cls, size: int, texts: Sequence[str], fields: Sequence[Field]) -> "KeywordIndex":
        """Index documents that share texts, such as the label of a common value, splitting each text once."""
        vocabulary, counts = count_stems(texts)
        by_field = ((field.counts(size, counts), field.weight) for field in fields)
        return cls.of_counts(size, Strings.of(vocabulary), by_field)

    @classmethod
    def of_counts(cls, size: int, names: Strings, fields: Iterable[tuple[sparse.csr_array, float]]) -> "KeywordIndex":
        """Each field is how often each document has each of the stems in it, and its weight."""
        frequency = sparse.csr_array((size, len(names)), dtype=np.float32)
        for counts, weight in fields:
            if counts.nnz:
                frequency = frequency + _normalised(counts, weight)
        by_stem = frequency.tocsc()
        by_stem.sort_indices()
        document_frequency = np.diff(by_stem.indptr)
        # BM25F: the fields are summed before they saturate. The IDF is Lucene's, which is never negative.
        idf = np.log1p((size - document_frequency + 0.5) / (document_frequency + 0.5))
        scores = np.repeat(idf, document_frequency) * by_stem.data * (K1 + 1) / (by_stem.data + K1)
        return cls(size, names, Rows(by_stem.indptr, by_stem.indices, scores.astype(np.float32)))

    def scores(self, text: str) -> np.ndarray:
        """Each document's score: zero where it has none of the words."""
        total = np.zeros(self.size, np.float32)
        for row in self._rows(text):
            np.add.at(total, self.postings[row], self.postings.values_of(row))
        return total

    def have_any(self, documents: np.ndarray, text: str) -> np.ndarray:
        """Which of a few documents have any of the words."""
        found = np.zeros(len(documents), bool)
        for row in self._rows(text):
            found |= contains(self.postings[row], documents)
        return found

    def words_in(self, document: int, text: str) -> list[str]:
        """The words of a query that a document has."""
        asked = list(dict.fromkeys(content_words(text)))
        rows, wanted = zip(asked, map(self._row_of, stems(asked)), strict=True), np.array([document])
        return [word for word, row in rows if row is not None and contains(self.postings[row], wanted)[0]]

    def document_frequency(self, word: str) -> int:
        """How many documents have a folded word, in any inflection."""
        row = self._row_of(stems([word])[0])
        return 0 if row is None else len(self.postings[row])

    def _rows(self, text: str) -> list[int]:
        rows = map(self._row_of, dict.fromkeys(stems(content_words(text))))
        return [row for row in rows if row is not None]

    @cached_property
    def _row_of(self) -> Callable[[str], int | None]:
        """A query's stems are looked up again for each result."""
        return lru_cache(256)(self.stems.find)


def count_stems(texts: Iterable[str]) -> tuple[list[str], sparse.csr_array]:
    """The sorted stems of some texts, and how often each text has each."""
    spellings: dict[str, int] = defaultdict(count().__next__)
    running, sizes = array("i"), []  # numbers, since a string for each word would take fifteen times the memory
    for found in map(words, texts):
        running.extend(map(spellings.__getitem__, found))
        sizes.append(len(found))
    stemmed = stems(list(spellings))
    vocabulary = sorted(set(stemmed))
    position = {stem: index for index, stem in enumerate(vocabulary)}
    columns = np.array([position[stem] for stem in stemmed], np.int32)[np.asarray(running)]
    rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    ones = np.ones(len(columns), np.float32)
    return vocabulary, sparse.csr_array((ones, (rows, columns)), shape=(len(sizes), len(vocabulary)))


def _normalised(counts: sparse.csr_array, weight: float) -> sparse.csr_array:
    """BM25's length normalisation within one field. The mean length is that of the documents that have the field."""
    lengths = counts.sum(axis=1)
    relative = 1 - B + B * lengths / lengths[lengths > 0].mean()
    values = counts.data / np.repeat(relative, np.diff(counts.indptr)) * np.float32(weight)
    return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)
