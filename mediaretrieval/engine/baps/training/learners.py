"""scikit-learn's models, fitted and then turned into plain arrays."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from mediaretrieval.engine.baps.forest import Forest
from mediaretrieval.engine.baps.vocabulary import BUCKETS, FIELDS, BlockVocabulary, HashedBags

DEPTH = 6
TREES = 100
_BINS = 64


def wording_rows(vocabulary: BlockVocabulary) -> sparse.csr_matrix:
    """The matrix whose product with the weights is the sum of `BlockVocabulary.scores`."""
    passages, levels = vocabulary.reach.shape
    places = (np.repeat(np.arange(passages), levels), vocabulary.around_rows.ravel())
    inside = sparse.csr_matrix((vocabulary.reach.ravel(), places), shape=(passages, vocabulary.around.count))
    own = _matrix(vocabulary.own)[vocabulary.own_rows]
    parts = [_matrix(vocabulary.text), own, inside @ _matrix(vocabulary.around)]
    return sparse.hstack(parts, format="csr")


def fit_wording(rows: sparse.csr_matrix, is_content: np.ndarray, weights: np.ndarray) -> np.ndarray:
    model = LogisticRegression(C=0.1, solver="liblinear", tol=0.01, random_state=0)
    return model.fit(rows, is_content, weights).coef_.reshape(FIELDS, BUCKETS).astype(np.float16)


def fit_forest(rows: np.ndarray, is_content: np.ndarray, weights: np.ndarray) -> Forest:
    model = HistGradientBoostingClassifier(
        learning_rate=0.09,
        max_iter=TREES,
        max_depth=DEPTH,
        min_samples_leaf=60,
        l2_regularization=20,
        max_features=0.2,
        max_bins=_BINS,
        early_stopping=False,
        random_state=0,
    )
    # scikit-learn takes longer to bin weighted rows than to fit them, so it is given the bins.
    edges = np.quantile(rows, np.linspace(0, 1, _BINS + 1)[1:], axis=0, method="lower").T
    bins = np.array([np.searchsorted(edge, column) for edge, column in zip(edges, rows.T, strict=True)]).T
    forest = as_forest(model.fit(bins, is_content, weights))
    splits = np.isfinite(forest.thresholds)
    forest.thresholds[splits] = edges[forest.columns[splits], forest.thresholds[splits].astype(int)]
    return forest


def as_forest(model: Any) -> Forest:
    """scikit-learn has no public view of these trees, so a test checks that both give the same probabilities."""
    shape = (len(model._predictors), 1 << DEPTH)
    forest = Forest(np.zeros(shape, np.int16), np.full(shape, np.inf, np.float32), np.zeros(shape, np.float32))
    for tree, (predictor,) in enumerate(model._predictors):
        waiting = [(predictor.nodes[0], 1)]
        while waiting:
            node, place = waiting.pop()
            if node["is_leaf"]:  # below it every threshold is infinite, which leads left
                forest.leaves[tree, (place << (DEPTH + 1 - place.bit_length())) - shape[1]] = node["value"]
            else:
                forest.columns[tree, place], forest.thresholds[tree, place] = node["feature_idx"], node["num_threshold"]
                waiting += [(predictor.nodes[node["left"]], 2 * place), (predictor.nodes[node["right"]], 2 * place + 1)]
    forest.leaves[0] += model._baseline_prediction.item()
    return forest


def _matrix(bags: HashedBags) -> sparse.csr_matrix:
    return sparse.csr_matrix((bags.values, (bags.rows, bags.buckets)), shape=(bags.count, BUCKETS))
