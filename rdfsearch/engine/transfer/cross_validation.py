"""Whether re-ranking by the GRU helps on queries that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kxsite.engine.progress import Progress
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.transfer import train
from rdfsearch.engine.transfer.finetuning import FineTuningData
from rdfsearch.engine.transfer.pairs import Pair, by_query, folds
from rdfsearch.engine.transfer.pretraining import Pretrained

CANDIDATES = 30  # how many of the first stage's best are re-ranked
DEPTH = 10
FOLDS = 5
MIN_QUERIES = FOLDS
WEIGHTS = (0.0, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)

FirstStage = Callable[[str], tuple[np.ndarray, np.ndarray]]  # a query's entities, best first, and log probabilities


@dataclass
class Comparison:
    queries: int  # those with a relevant entity; with fewer than MIN_QUERIES, the GRU is not tried
    ndcg_without: float
    ndcg_with: float
    weight: float  # a candidate's score is its log probability plus this times the GRU's log odds
    gains: bool  # by more than the standard error of the gain


@dataclass
class JudgedQuery:
    query: str
    relevant: set[int]
    candidates: list[int]
    log_probabilities: np.ndarray

    def ndcg(self, bonuses: np.ndarray | None = None) -> float:
        """nDCG at DEPTH, with binary gains. An entity that nobody judged counts as wrong."""
        order = list(range(len(self.candidates)))
        if bonuses is not None:
            order = np.argsort(-(self.log_probabilities + bonuses), kind="stable").tolist()
        discounts = 1 / np.log2(np.arange(DEPTH) + 2)
        found = sum(worth for worth, at in zip(discounts, order, strict=False) if self.candidates[at] in self.relevant)
        return float(found / discounts[: len(self.relevant)].sum())


def compare(
    pretrained: Pretrained,
    index: DatasetIndex,
    judged: list[Pair],
    first_stage: FirstStage,
    progress: Progress = lambda *_: None,
) -> Comparison:
    """Cross-validated by query. A fold's weight is chosen on the other folds, so that choosing it earns nothing."""
    progress("Searching for the judged queries", 0.0)
    groups = by_query(judged)
    cases = _cases(judged, groups, first_stage)
    without = np.array([case.ndcg() for case in cases.values()])
    if len(cases) < MIN_QUERIES or not any(case.candidates for case in cases.values()):
        mean = float(without.mean()) if cases else 0.0
        return Comparison(len(cases), mean, mean, 0.0, False)
    case_folds = folds(np.array(list(cases)), FOLDS)
    fold_of = dict(zip(cases, case_folds.tolist(), strict=True))
    pair_folds = np.array([fold_of.get(group, -1) for group in groups.tolist()])
    odds = _out_of_fold_log_odds(pretrained, index, judged, pair_folds, list(cases.values()), case_folds, progress)
    scores = np.array(
        [[case.ndcg(weight * own) for weight in WEIGHTS] for case, own in zip(cases.values(), odds, strict=True)]
    )
    chosen = np.array([scores[case_folds != fold].mean(axis=0).argmax() for fold in range(FOLDS)])
    reranked = scores[np.arange(len(cases)), chosen[case_folds]]
    gain, weight = reranked - without, WEIGHTS[scores.mean(axis=0).argmax()]
    gains = weight > 0 and gain.mean() > gain.std(ddof=1) / np.sqrt(len(gain))
    return Comparison(len(cases), float(without.mean()), float(reranked.mean()), weight, bool(gains))


def _cases(judged: list[Pair], groups: np.ndarray, first_stage: FirstStage) -> dict[int, JudgedQuery]:
    cases: dict[int, JudgedQuery] = {}
    for pair, group in zip(judged, groups.tolist(), strict=True):
        if not pair.relevant:
            continue
        if group not in cases:
            entities, log_probabilities = (np.asarray(part)[:CANDIDATES] for part in first_stage(pair.query))
            cases[group] = JudgedQuery(pair.query, set(), entities.tolist(), log_probabilities)
        cases[group].relevant.add(pair.entity)
    return cases


def _out_of_fold_log_odds(
    pretrained: Pretrained,
    index: DatasetIndex,
    judged: list[Pair],
    pair_folds: np.ndarray,
    cases: list[JudgedQuery],
    case_folds: np.ndarray,
    progress: Progress,
) -> list[np.ndarray]:
    """For each case's candidates, from the GRU that was trained without the case's fold."""
    graphs = pretrained.graphs(index)
    training_data = FineTuningData.of(pretrained, graphs, judged)
    candidates = [Pair(case.query, entity, entity in case.relevant) for case in cases for entity in case.candidates]
    inputs = pretrained.encode(graphs, candidates)
    sizes = [len(case.candidates) for case in cases]
    odds = np.empty(len(candidates))
    for fold in range(FOLDS):
        progress("Comparing rankings with and without the GRU", 0.5 + 0.5 * fold / FOLDS)
        is_tested = np.repeat(case_folds == fold, sizes)
        odds[is_tested] = train.log_odds(training_data.fit(pair_folds != fold), inputs)[is_tested]
    return np.split(odds, np.cumsum(sizes)[:-1])
