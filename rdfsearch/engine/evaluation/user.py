"""The user's protocol: train a model as for the live search, then describe entities to it, partly wrongly."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np

from kxsite.engine.progress import Progress
from rdfsearch.engine.classifiers.model_set import model_titles
from rdfsearch.engine.classifiers.networks.registry import NETWORKS
from rdfsearch.engine.classifiers.noisy_channel import NoisyChannel
from rdfsearch.engine.classifiers.trainer import DoesNotFitError, train
from rdfsearch.engine.evaluation.descriptions import descriptions
from rdfsearch.engine.evaluation.metrics import RankMetrics, calibration_error
from rdfsearch.engine.evaluation.trials import FacetRanking, ModelTrial, NothingToTestError, Outcome
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.selection import select

MODELS = [NoisyChannel.name, *NETWORKS]
REPEATS = 1
CASES = [(stated, wrong) for stated in (1, 2, 4, 6) for wrong in range(stated // 2 + 1)]
DESCRIPTIONS = 300  # of each case, in each repeat
TRAINING_SHARE = 0.8


@dataclass
class PooledMetrics:
    descriptions: int
    top1: float
    top5: float
    mrr: float
    calibration_error: float

    @classmethod
    def of(cls, results: list[RankMetrics]) -> "PooledMetrics":
        top1, top5, mrr = np.mean([(each.top1, each.top5, each.mrr) for each in results], axis=0).tolist()
        return cls(len(results), top1, top5, mrr, calibration_error(results))


@dataclass
class CaseMetrics:
    stated: int
    wrong: int  # of those stated
    score: PooledMetrics


@dataclass
class UserResult:
    model: str
    title: str
    refusal: str = ""
    overall: PooledMetrics | None = None
    cases: list[CaseMetrics] = field(default_factory=list)
    seconds: float = 0  # of CPU, to train once


@dataclass
class UserReport:
    entities: int
    repeats: int
    ranking: FacetRanking
    results: list[UserResult]


def plan(features: Features, models: list[str], repeats: int) -> list[ModelTrial]:
    if not features.detail.any():
        raise NothingToTestError("No feature tells the entities apart, so there are no descriptions to test with.")
    return [ModelTrial("user", "repeat", number, [model]) for number in range(repeats) for model in models]


def run(features: Features, trial: ModelTrial, progress: Progress, stubs: Sequence[int] = ()) -> Outcome:
    """Training selects, scales and calibrates by itself. Every model of a repeat gets the same descriptions.

    As in a search, duplicate stubs are never ranked.
    """
    [name] = trial.models
    started = time.process_time()
    try:
        model = train(name, features, trial.number, lambda stage, done: progress(stage, TRAINING_SHARE * done))
    except DoesNotFitError as error:
        return {"model": name, "refusal": str(error)}
    seconds = time.process_time() - started
    barred, cases = np.zeros(features.entity_count, np.float32), []
    barred[list(stubs)] = -np.inf
    for done, (stated, wrong) in enumerate(CASES):
        progress("Describing", TRAINING_SHARE + (1 - TRAINING_SHARE) * done / len(CASES))
        queries = descriptions(features, stated, wrong, DESCRIPTIONS, trial.number, stubs)
        cases.append(
            [asdict(RankMetrics.of(model.log_odds(features, each.clues) + barred, each.entity)) for each in queries]
        )
    return {"model": name, "seconds": seconds, "cases": cases}


def report(features: Features, outcomes: list[Outcome]) -> UserReport:
    models = dict.fromkeys(outcome["model"] for outcome in outcomes)
    results = [_result(name, [outcome for outcome in outcomes if outcome["model"] == name]) for name in models]
    results.sort(key=lambda result: -result.overall.mrr if result.overall else np.inf)
    ranking = FacetRanking.of(features, select(features, seed=0))
    return UserReport(features.entity_count, len(outcomes) // len(models), ranking, results)


def _result(name: str, repeats: list[Outcome]) -> UserResult:
    if refusals := [repeat["refusal"] for repeat in repeats if "refusal" in repeat]:
        return UserResult(name, model_titles()[name], refusals[0])
    pooled = [[RankMetrics(**each) for repeat in repeats for each in repeat["cases"][at]] for at in range(len(CASES))]
    return UserResult(
        name,
        model_titles()[name],
        overall=PooledMetrics.of([result for results in pooled for result in results]),
        cases=[
            CaseMetrics(*case, PooledMetrics.of(results))
            for case, results in zip(CASES, pooled, strict=True)
            if results
        ],
        seconds=float(np.mean([repeat["seconds"] for repeat in repeats])),
    )
