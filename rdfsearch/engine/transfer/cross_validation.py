"""The GRU's trial: whether its re-ranking helps on queries that it has not seen."""

from itertools import compress

import numpy as np

from kxsite.engine.progress import Progress
from rdfsearch.engine.learning.confirmations import FOLDS
from rdfsearch.engine.learning.held_back import SEEN, HeldBack
from rdfsearch.engine.learning.trials import Trials
from rdfsearch.engine.transfer import train
from rdfsearch.engine.transfer.finetuning import FineTuningData
from rdfsearch.engine.transfer.pairs import Pair, query_key
from rdfsearch.engine.transfer.pretraining import Pretrained
from rdfsearch.engine.transfer.rerank import OUT_OF_REACH

CANDIDATES = 30  # how many of the best results are re-ranked
WEIGHTS = (0.0, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)


def try_gru(trials: Trials, pretrained: Pretrained, judged: list[Pair], progress: Progress = lambda *_: None) -> float:
    """The weight of its log odds beside the log probabilities; 0 unless it passes the gate."""
    held = trials.held
    is_reranked = _reranked(trials)
    odds = _held_back_log_odds(trials, pretrained, judged, is_reranked, progress)

    def scores(weight: float) -> np.ndarray:
        return held.scores + is_reranked * (OUT_OF_REACH + weight * odds)

    def best_weight(among: HeldBack, rows: np.ndarray) -> float:
        tolerable = [weight for weight in WEIGHTS if not weight or among.is_tolerable(scores(weight)[:, rows])]
        return max(tolerable, key=lambda weight: among.ndcg(scores(weight)[SEEN, rows]).mean())

    reranked = held.cross_fitted(lambda others, rows: scores(best_weight(others, rows)))
    passes = trials.admits(held.trial("gru", reranked), reranked)
    return best_weight(held, np.ones(len(held.folds), bool)) if passes else 0.0


def _reranked(trials: Trials) -> np.ndarray:
    """The best candidates of each search that has words, unless those are an exact name."""
    scores = trials.held.scores
    texts = [trials.confirmations[at].description.sentence.text for at in trials.tested]
    has_words = np.array([bool(text) and not len(trials.index.texts.called(text)) for text in texts])
    places = np.argsort(-scores, axis=-1, kind="stable").argsort(axis=-1)
    return (places < CANDIDATES) & np.isfinite(scores) & has_words[:, None]


def _held_back_log_odds(
    trials: Trials, pretrained: Pretrained, judged: list[Pair], is_reranked: np.ndarray, progress: Progress
) -> np.ndarray:
    """For each candidate that is re-ranked, from the GRU that was trained without its query."""
    odds, graphs = np.zeros(is_reranked.shape), pretrained.graphs(trials.index)
    rows, columns = np.nonzero(is_reranked.any(axis=0))
    if not len(rows):
        return odds
    progress("Reading the judged queries", 0)
    queries = [trials.confirmations[at].query for at in trials.tested[rows]]
    entities = trials.held.candidates[rows, columns].tolist()
    inputs = pretrained.encode(graphs, [Pair(*pair, False) for pair in zip(queries, entities, strict=True)])
    training_data = FineTuningData.of(pretrained, graphs, judged)
    for fold in range(FOLDS):
        progress("Comparing rankings with and without the GRU", 0.5 + 0.5 * fold / FOLDS)
        of_fold = np.zeros(odds.shape[1:])
        of_fold[rows, columns] = train.log_odds(training_data.fit(_trained_on(trials, judged, fold)), inputs)
        for way, row in trials.held_back_in(fold):
            odds[way, row] = of_fold[row]
    return odds


def _trained_on(trials: Trials, judged: list[Pair], fold: int) -> np.ndarray:
    held_back = {query_key(found.query) for found in compress(trials.confirmations, ~trials.folds.trained_on(fold))}
    unseen, keys = trials.folds.unseen_entities[fold], {query: query_key(query) for query in {p.query for p in judged}}
    return np.array([keys[pair.query] not in held_back and pair.entity not in unseen for pair in judged], bool)
