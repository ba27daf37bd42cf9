"""The user's protocol: train a model as for the live search, then describe entities to it, partly wrongly."""

import time
from dataclasses import asdict, dataclass, field

import numpy as np

from kxsite.engine.progress import Progress
from rdfsearch.engine.classifiers.model_set import titles
from rdfsearch.engine.classifiers.networks.registry import NETWORKS
from rdfsearch.engine.classifiers.noisy_channel import NoisyWitness
from rdfsearch.engine.classifiers.trainer import DoesNotFit, train
from rdfsearch.engine.evaluation.descriptions import descriptions
from rdfsearch.engine.evaluation.metrics import Placing, calibration_error
from rdfsearch.engine.evaluation.trials import NothingToTestError, Outcome, Ranking, Trial
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.selection import select

MODELS = [NoisyWitness.name, *NETWORKS]
REPEATS = 1
CASES = [(stated, wrong) for stated in (1, 2, 4, 6) for wrong in range(stated // 2 + 1)]
DESCRIPTIONS = 300  # of each case, in each repeat
TRAINING_SHARE = 0.8


@dataclass
class Score:
    descriptions: int
    top1: float
    top5: float
    mrr: float
    calibration_error: float

    @classmethod
    def of(cls, placings: list[Placing]) -> "Score":
        top1, top5, mrr = np.mean([(each.top1, each.top5, each.mrr) for each in placings], axis=0).tolist()
        return cls(len(placings), top1, top5, mrr, calibration_error(placings))


@dataclass
class Case:
    stated: int
    wrong: int  # of those stated
    score: Score


@dataclass
class Result:
    model: str
    title: str
    refusal: str = ""
    overall: Score | None = None
    cases: list[Case] = field(default_factory=list)
    seconds: float = 0  # of CPU, to train once


@dataclass
class Report:
    entities: int
    repeats: int
    ranking: Ranking
    results: list[Result]


def plan(features: Features, models: list[str], repeats: int) -> list[Trial]:
    if not features.detail.any():
        raise NothingToTestError("No feature tells the entities apart, so there are no descriptions to test with.")
    return [Trial("user", "repeat", number, [model]) for number in range(repeats) for model in models]


def run(features: Features, trial: Trial, progress: Progress) -> Outcome:
    """Training selects, scales and calibrates by itself. Every model of a repeat gets the same descriptions."""
    [name] = trial.models
    started = time.process_time()
    try:
        model = train(name, features, trial.number, lambda stage, done: progress(stage, TRAINING_SHARE * done))
    except DoesNotFit as error:
        return {"model": name, "refusal": str(error)}
    seconds = time.process_time() - started
    cases = []
    for done, (stated, wrong) in enumerate(CASES):
        progress("Describing", TRAINING_SHARE + (1 - TRAINING_SHARE) * done / len(CASES))
        samples = descriptions(features, stated, wrong, DESCRIPTIONS, trial.number)
        cases.append([asdict(Placing.of(model.log_odds(features, each.clues), each.entity)) for each in samples])
    return {"model": name, "seconds": seconds, "cases": cases}


def report(features: Features, outcomes: list[Outcome]) -> Report:
    models = dict.fromkeys(outcome["model"] for outcome in outcomes)
    results = [_result(name, [outcome for outcome in outcomes if outcome["model"] == name]) for name in models]
    results.sort(key=lambda result: -result.overall.mrr if result.overall else np.inf)
    ranking = Ranking.of(features, select(features, seed=0))
    return Report(features.entity_count, len(outcomes) // len(models), ranking, results)


def _result(name: str, repeats: list[Outcome]) -> Result:
    if refusals := [repeat["refusal"] for repeat in repeats if "refusal" in repeat]:
        return Result(name, titles()[name], refusals[0])
    pooled = [[Placing(**each) for repeat in repeats for each in repeat["cases"][at]] for at in range(len(CASES))]
    return Result(
        name,
        titles()[name],
        overall=Score.of([placing for placings in pooled for placing in placings]),
        cases=[Case(*case, Score.of(placings)) for case, placings in zip(CASES, pooled, strict=True) if placings],
        seconds=float(np.mean([repeat["seconds"] for repeat in repeats])),
    )
