"""One vector a page, whose dot products are the default method's similarity.

Two pages on one subject share few words, but each shares some with the subject's other pages. The library's principal
components gather those up, and leave out what is peculiar to one page.
"""

import sys
from collections import Counter

import numpy as np
from scipy import sparse

from kxsite.engine.arrays import best, unit_vectors
from kxsite.engine.text.bm25 import count_stems
from kxsite.engine.text.concepts import idf, unit_rows
from kxsite.engine.text.terms import Terms, terms
from kxsite.engine.text.words import STOP_WORDS, stems
from mediaretrieval.engine.clustering.items import Items

MAX_COMPONENTS = 32
# A component counts by this power of its variance. At 0.5 distances stay as they are, and subjects fall apart into
# single stories; at 1 neighbouring subjects run together.
VARIANCE_POWER = 0.75
SENTENCE_SHARE = 0.5
PSEUDO_COUNT = 2  # zero vectors that shrink the mean. Without them, two pages would be opposites.
OUTLIER_SHARE = 0.25  # of the median. A page that shares less than this with the others belongs to none of the topics.
MAX_TOP_TERMS = 20
_NAMING_NOTHING = frozenset("dr mr mrs ms said says".split())


def vectors(pages: Items) -> np.ndarray:
    """A row of zeros stands for a page without content, or on a subject of its own."""
    views = [_words(pages) * np.float32(np.sqrt(1 - SENTENCE_SHARE))]
    if pages.sentences is not None:
        views.append(sparse.csr_array(pages.sentences * np.float32(np.sqrt(SENTENCE_SHARE))))
    joint = unit_rows(sparse.csr_array(sparse.hstack(views, format="csr")))
    known = np.flatnonzero([bool(document.blocks) for document in pages.documents] & (np.diff(joint.indptr) > 0))
    if len(known) < 2:
        return np.zeros((len(pages.documents), 1), np.float32)
    places = _in_components(joint[known])
    found = np.zeros((len(pages.documents), places.shape[1]), np.float32)
    found[known] = unit_vectors(places)
    return found


def top_terms(pages: Items) -> Terms:
    """The terms that each page dwells on, from which its cluster is named. Those of the title count thrice."""
    said = (
        terms(pages.wordnet, document.content) + 2 * terms(pages.wordnet, document.title)
        for document in pages.documents
    )
    counts = [Counter(map(sys.intern, own)) for own in said]  # one string for a term, not one for each page that has it
    document_frequency = Counter(term for own in counts for term in own)
    chosen = []
    for own in counts:
        names = [name for name in own if name not in _NAMING_NOTHING]
        weights = idf(np.array([document_frequency[name] for name in names]), len(counts)) * [
            own[name] for name in names
        ]
        chosen.append([names[at] for at in best(weights, MAX_TOP_TERMS)])
    return Terms.of(pages.wordnet, chosen)


def _words(pages: Items) -> sparse.csr_array:
    """Sublinear TF-IDF over each page's content and tags. Its IDF, log((N + 1) / df), has no floor of 1."""
    vocabulary, counts = count_stems(" ".join([document.content, *document.tags]) for document in pages.documents)
    document_frequency = np.bincount(counts.indices, minlength=len(vocabulary))
    weights = np.log((len(pages.documents) + 1) / document_frequency) * ~np.isin(vocabulary, stems(list(STOP_WORDS)))
    counts.data = ((1 + np.log(counts.data)) * weights[counts.indices]).astype(np.float32)
    counts.eliminate_zeros()
    return unit_rows(counts)


def _in_components(rows: sparse.csr_array) -> np.ndarray:
    """Latent semantic analysis: the centred rows along their principal components, or zeros for an outlier."""
    from sklearn.decomposition import PCA  # a second to import

    size, count = rows.shape[0], min(MAX_COMPONENTS, rows.shape[0] // 2)
    shape = size + PSEUDO_COUNT, max(rows.shape[1], count + 2)  # ARPACK needs more columns than components
    rows = sparse.csr_array((rows.data, rows.indices, np.pad(rows.indptr, (0, PSEUDO_COUNT), "edge")), shape=shape)
    analysis = PCA(count + 1, svd_solver="arpack", random_state=0)
    scores = analysis.fit_transform(rows)[:, :count]
    variances = np.maximum(np.square(analysis.singular_values_), 1e-6)
    # The first component that is left out shows how much variance chance alone gives.
    weights = (variances[:count] - variances[count]) ** VARIANCE_POWER / np.sqrt(variances[:count])
    # Outliers would be alike in being unlike the rest. They lie where a zero row does, but for their own leverage.
    shared = np.linalg.norm((scores - scores[-1] - scores / variances[:count])[:size] * weights, axis=1)
    return scores[:size] * weights * (shared > max(OUTLIER_SHARE * np.median(shared), 1e-3))[:, None]
