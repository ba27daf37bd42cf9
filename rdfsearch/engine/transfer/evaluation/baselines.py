"""The baselines that are not networks. They see the same match signals as the networks do, summed over the query."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from rdfsearch.engine.transfer.inputs import COSINE, EXACT, IDF, IN_NAME, PRESENT, SYNONYM, Matches, QueryTokens
from rdfsearch.engine.transfer.pairs import Pair
from rdfsearch.engine.transfer.statements import Graphs

IDF_BANDS = (0.4, 0.7)
SUMMARY_WORDS = 10  # of each statement


@dataclass
class Threshold:
    """Says yes from the score on that is right most often in training."""

    threshold: float = 0.0

    def fit(self, scores: np.ndarray, labels: np.ndarray) -> "Threshold":
        thresholds, places = np.unique(scores, return_inverse=True)
        gained = np.bincount(places, np.where(labels, 1, -1))[::-1].cumsum()[::-1]
        self.threshold = thresholds[gained.argmax()] if gained.max() > 0 else np.inf
        return self

    def predict(self, scores: np.ndarray) -> np.ndarray:
        return scores >= self.threshold


def baselines(graphs: Graphs, pairs: list[Pair], matches: Matches) -> dict[str, tuple[Callable[[], Any], Any]]:
    """For each, how to make the classifier, and its input with a row for each pair."""
    signals = matches.query_signals
    counts = _counts(signals)
    summaries = np.column_stack([counts, _shares(matches)])
    queries = {text: QueryTokens.of(text, graphs) for text in {pair.query for pair in pairs}}
    by_predicate = DictVectorizer().fit_transform(_by_predicate(graphs, queries[p.query], p.entity) for p in pairs)
    by_predicate.indices, by_predicate.indptr = (  # SGDClassifier refuses the 64-bit ones that DictVectorizer makes
        by_predicate.indices.astype(np.int32),
        by_predicate.indptr.astype(np.int32),
    )
    rng = np.random.RandomState(0)  # one for all folds, or each would make the same guesses
    return {
        "svm": (lambda: make_pipeline(StandardScaler(), LinearSVC(dual=False)), summaries),
        "bayes": (MultinomialNB, counts),
        "logistic": (lambda: make_pipeline(StandardScaler(), LogisticRegression()), summaries),
        "forest": (lambda: RandomForestClassifier(50, min_samples_leaf=5, random_state=0), summaries),
        "mlsearch": (
            lambda: SGDClassifier("perceptron", average=True, max_iter=10, tol=None, random_state=0),
            by_predicate,
        ),
        "grsearch": (Threshold, np.array([_in_summary(graphs, queries[p.query], p.entity) for p in pairs])),
        "overlap": (Threshold, _share(signals[..., EXACT], signals[..., PRESENT])),
        "synonyms": (Threshold, _share(signals[..., EXACT] + signals[..., SYNONYM], signals[..., PRESENT])),
        "random": (lambda: DummyClassifier(strategy="uniform", random_state=rng), counts),
        "majority": (lambda: DummyClassifier(strategy="most_frequent"), counts),
    }


def _counts(signals: np.ndarray) -> np.ndarray:
    """The query's tokens, by how they match and how rare they are."""
    unmatched = signals[..., PRESENT] - signals[..., EXACT] - signals[..., SYNONYM]
    kinds = np.stack([signals[..., EXACT], signals[..., SYNONYM], signals[..., IN_NAME], unmatched], axis=1)
    bands = np.eye(len(IDF_BANDS) + 1)[np.digitize(signals[..., IDF], IDF_BANDS)]
    return (kinds @ bands).reshape(len(signals), -1)


def _shares(matches: Matches) -> np.ndarray:
    query, graph = matches.query_signals, matches.graph_signals
    sides = [(query, query[..., PRESENT]), (query, query[..., IDF]), (graph, graph[..., PRESENT])]
    sides.append((graph, graph[..., IN_NAME]))
    shares = [_share(side[..., signal], weights) for side, weights in sides for signal in (EXACT, SYNONYM, COSINE)]
    return np.column_stack([*shares, graph[..., PRESENT].mean(axis=1)])


def _share(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (values * weights).sum(axis=1) / weights.sum(axis=1).clip(1e-9)


def _by_predicate(graphs: Graphs, query: QueryTokens, entity: int) -> dict[str, float]:
    """Paper 1's row, a column for each predicate, holding the share of the query that the predicate's values have."""
    found: dict[str, set[str]] = {}
    for statement, tokens in zip(graphs.statements(entity), graphs.tokens(entity), strict=True):
        found.setdefault(statement.predicate, set()).update(tokens)
    asked = Counter(query.tokens)
    return {predicate: sum(map(asked.__getitem__, held)) / max(asked.total(), 1) for predicate, held in found.items()}


def _in_summary(graphs: Graphs, query: QueryTokens, entity: int) -> float:
    """The share of the query, weighted by IDF, that is in the beginnings of the graph's statements."""
    summary = {token for tokens in graphs.tokens(entity) for token in tokens[:SUMMARY_WORDS]}
    found = sum(idf for token, idf in zip(query.tokens, query.idfs, strict=True) if token in summary)
    return found / (sum(query.idfs) or 1)
