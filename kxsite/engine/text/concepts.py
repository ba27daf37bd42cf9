"""Texts as vectors over WordNet's concepts, so that semsim, their similarity in meaning, is a dot product.

A sense has a coordinate for itself and for each ancestor: the root of the information that this concept adds to its
parent. The dot product of two senses is then the information content of what they share, and their cosine is close to
Lin's similarity. A term is the mean of its senses, and a text the sum of its terms, each weighted by its IDF.
"""

import zlib
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kxsite.engine.arrays import Rows, contains
from kxsite.engine.text.lexicon import LIKELY, WordNet
from kxsite.engine.text.terms import Terms
from kxsite.engine.text.words import stems

# A term also has a coordinate for its stem, by hash. That joins "rider" to "riders" where WordNet knows neither, and
# "jump" the noun to "jumping" the verb, which WordNet keeps in separate hierarchies.
STEM_COLUMNS = 1 << 20
STEM_WEIGHT = 0.7
DOCUMENTS_AT_ONCE = 5000  # a long text has a thousand concepts, and only its vector's length is kept


def vectors(wordnet: WordNet, documents: Terms) -> sparse.csr_array:
    """A row for each document, of unit length, or empty if it has no terms. All collections share the columns."""
    return unit_rows(
        documents.matrix @ _weighted_terms(wordnet, documents, idf(documents.document_frequency, len(documents)))
    )


def idf(document_frequency: np.ndarray, documents: int) -> np.ndarray:
    """scikit-learn's smoothed IDF, by which a term in every document still counts."""
    return (1 + np.log((1 + documents) / (1 + document_frequency))).astype(np.float32)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    matrix.data /= np.repeat(_lengths(matrix), np.diff(matrix.indptr))
    return matrix


@dataclass
class ConceptIndex:
    """Gives a text's cosine to every document from the terms' vectors, which are far fewer than the documents'."""

    terms: Terms
    concepts: np.ndarray  # the columns in use, sorted
    postings: Rows  # position in `concepts` → terms, with their weighted coordinates
    lengths: np.ndarray  # of the documents' vectors, before they are made unit

    @classmethod
    def of(cls, wordnet: WordNet, documents: Terms, known: np.ndarray | None = None) -> "ConceptIndex":
        """`known` has the lengths that need not be worked out again, and NaN for the rest."""
        weighted = _weighted_terms(wordnet, documents, idf(documents.document_frequency, len(documents)))
        cells = weighted.tocoo()
        concepts, rows = np.unique(cells.col, return_inverse=True)
        postings = Rows.of(len(concepts), rows, cells.row, cells.data)
        lengths = np.full(len(documents), np.nan, np.float32) if known is None else known.copy()
        unknown = np.flatnonzero(np.isnan(lengths))
        for start in range(0, len(unknown), DOCUMENTS_AT_ONCE):
            part = unknown[start : start + DOCUMENTS_AT_ONCE]
            lengths[part] = _lengths(documents.matrix[part] @ weighted)
        return cls(documents, concepts, postings, lengths)

    def similarities(self, wordnet: WordNet, texts: list[str]) -> np.ndarray:
        """The cosine between each document and these texts taken together."""
        asked = Terms.of(wordnet, [texts])
        rows = map(self.terms.names.find, asked.names.unpacked)
        document_frequency = np.array([0 if row is None else self.terms.document_frequency[row] for row in rows])
        weighted = _weighted_terms(wordnet, asked, idf(document_frequency, len(self.terms)))
        # The sum of the rows. A sparse product would set aside memory for each of the million columns.
        columns, places = np.unique(weighted.indices.astype(self.concepts.dtype), return_inverse=True)
        vector = np.bincount(places, weighted.data)
        shared = contains(self.concepts, columns)
        which, cells = self.postings.gather(self.concepts.searchsorted(columns[shared]))
        products = self.postings.values[cells] * (vector[shared] / np.linalg.norm(vector))[which]
        by_term = np.bincount(self.postings.columns[cells], products, len(self.terms.names)).astype(np.float32)
        return self.terms.matrix @ by_term / np.where(self.lengths > 0, self.lengths, 1)


def _weighted_terms(wordnet: WordNet, documents: Terms, weights: np.ndarray) -> sparse.csr_array:
    """Terms × concepts, each row as long as the term's weight."""
    count, senses = len(documents.names), documents.senses
    likely = np.flatnonzero(senses.values >= LIKELY)
    owners = senses.cell_rows()[likely]
    which, cells = wordnet.ancestors.gather(senses.columns[likely])
    above = wordnet.ancestors.columns[cells]
    coordinates = np.sqrt(wordnet.information[above]) * senses.values[likely][which]
    by_concept = sparse.csr_array((coordinates, (owners[which], above)), shape=(count, len(wordnet.parts)))
    by_concept.eliminate_zeros()
    hashes = np.array([zlib.crc32(stem.encode()) % STEM_COLUMNS for stem in stems(documents.names.unpacked)], np.int32)
    by_stem = sparse.csr_array(
        (np.full(count, STEM_WEIGHT, np.float32), hashes, np.arange(count + 1)), shape=(count, STEM_COLUMNS)
    )
    whole = unit_rows(sparse.csr_array(sparse.hstack([unit_rows(by_concept), by_stem], format="csr")))
    whole.data *= np.repeat(weights, np.diff(whole.indptr))
    return whole


def _lengths(matrix: sparse.csr_array) -> np.ndarray:
    squares = sparse.csr_array((np.square(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)
    return np.sqrt(squares.sum(axis=1))
