"""One vector an item, whose dot products are the default method's similarity.

Each view of an item (its words in WordNet, its sentence, its picture, what that is of) has the library's mean taken
out. What all the items share then counts for nothing, and unrelated items score about zero in every view, so one
threshold serves all.
"""

from functools import cache

import numpy as np
from scipy import sparse

from kxsite.engine.text import concepts
from mediaretrieval.engine import vocabulary
from mediaretrieval.engine.clustering.items import Items

CONCEPT_DIMENSIONS = 768
TAG_WEIGHT = 1.5  # beside the description's 1
# Each view's weight, and the pseudo-count of zero vectors that shrinks its mean. Without it, two items are opposites.
WORDS, SENTENCE, PICTURE, SUBJECT = (1.0, 8), (0.7, 8), (0.5, 4), (0.7, 4)
# Items on one subject often have the very same tags, but never the same description or picture.
UNTAGGED_LENGTH = 1.25
WORDLESS_LENGTH = 1.05  # two pictures are often of the very same thing


def vectors(items: Items) -> np.ndarray:
    """A row of zeros stands for an item of which nothing is known."""
    subjects = None if items.pictures is None else vocabulary.load().profiles(items.pictures)
    views = [(_words(items), WORDS), (items.sentences, SENTENCE), (items.pictures, PICTURE), (subjects, SUBJECT)]
    joint = _unit(np.hstack([_centred(view, *setting) for view, setting in views if view is not None]))
    untagged, described = items.tags.held.sizes == 0, items.descriptions.held.sizes > 0
    joint[untagged & described] *= UNTAGGED_LENGTH
    joint[untagged & ~described] *= WORDLESS_LENGTH
    return joint


def _words(items: Items) -> np.ndarray:
    descriptions, tags = (concepts.vectors(items.wordnet, terms) for terms in (items.descriptions, items.tags))
    document_frequency = np.bincount((descriptions + tags).indices, minlength=tags.shape[1])
    # Where a third of the items are vehicles, being a vehicle must not make a bus much like a train.
    idf_by_frequency = np.sqrt(concepts.idf(np.arange(len(items.documents) + 1), len(items.documents)))
    for field in (descriptions, tags):
        field.data *= idf_by_frequency[document_frequency[field.indices]]
    return _unit(_count_sketch(concepts.unit_rows(descriptions) + concepts.unit_rows(tags) * np.float32(TAG_WEIGHT)))


def _count_sketch(matrix: sparse.csr_array) -> np.ndarray:
    """A count sketch, which keeps dot products to about 0.03. The heaviest concepts never share a column."""
    mass = np.bincount(matrix.indices, np.square(matrix.data), matrix.shape[1])
    used, columns = np.flatnonzero(mass), np.zeros(len(mass), np.int32)
    columns[used[np.argsort(-mass[used], kind="stable")]] = np.arange(len(used)) % CONCEPT_DIMENSIONS
    cells = matrix.data * _signs(len(mass))[matrix.indices], columns[matrix.indices], matrix.indptr
    return sparse.csr_array(cells, shape=(matrix.shape[0], CONCEPT_DIMENSIONS)).toarray()


@cache
def _signs(count: int) -> np.ndarray:
    return np.random.default_rng(0).choice(np.array([-1, 1], np.int8), count)


def _centred(view: np.ndarray, weight: float, pseudo_count: int) -> np.ndarray:
    known = np.asarray(view.any(axis=1))
    centred = view - (view.sum(axis=0, dtype=np.float64) / (known.sum() + pseudo_count)).astype(np.float32)
    centred *= (weight * known[:, None]).astype(np.float32)
    return centred


def _unit(rows: np.ndarray) -> np.ndarray:
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-9)[:, None]
    return rows
