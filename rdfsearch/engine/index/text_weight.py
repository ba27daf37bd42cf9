"""Turn keyword scores into log odds, by trying them on queries drawn from the entities' own words."""

import numpy as np

from kxsite.engine.text.bm25 import KeywordIndex

QUERIES = 150
NOISE_PROBABILITY = 0.3
HARD_NEGATIVES = 2000
WEIGHTS = np.geomspace(0.2, 3, 16)


def fit_text_weight(index: KeywordIndex) -> float:
    """Temperature scaling by grid search, on the softmax cross-entropy among the highest-scoring entities."""
    postings, random = index.postings, np.random.default_rng(0)
    if not len(postings.columns):
        return 1.0
    described = random.choice(postings.columns, QUERIES)
    is_described = np.zeros(index.size, bool)
    is_described[described] = True
    cells = np.flatnonzero(is_described[postings.columns])
    owners, scores, loss = postings.columns[cells], np.zeros(index.size, np.float32), np.zeros(len(WEIGHTS))
    for document in described:
        own = cells[owners == document]
        chosen = random.permutation(own)[: random.integers(1, 5)]
        noise = random.integers(len(postings.columns), size=random.binomial(len(chosen), NOISE_PROBABILITY))
        scores.fill(0)
        for stem in np.searchsorted(postings.offsets, np.concatenate([chosen, noise]), "right") - 1:
            np.add.at(scores, postings[stem], postings.values_of(stem))
        highest = np.sort(scores[scores > 0])[-HARD_NEGATIVES:]
        odds = np.exp(np.outer(WEIGHTS, highest - highest[-1])).sum(axis=1)
        loss += np.log(odds) + WEIGHTS * (highest[-1] - scores[document])
    return float(WEIGHTS[loss.argmin()])
