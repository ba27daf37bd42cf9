"""The two protocols behind one interface, and their trials run on every core."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from joblib import Parallel, delayed, parallel_config

from kxsite.engine.progress import Progress
from rdfsearch.engine.evaluation import paper, plots, tables, user
from rdfsearch.engine.evaluation.trials import ModelTrial, Outcome
from rdfsearch.engine.features.matrix import Features


@dataclass
class EvaluationProtocol:
    models: list[str]
    repeats: int  # by default
    plan: Callable[[Features, list[str], int], list[ModelTrial]]
    run: Callable[[Features, ModelTrial, Progress, Sequence[int]], Outcome]  # the last are the duplicate stubs
    report: Callable[[Features, list[Outcome]], Any]
    plot: Callable[[Any], str]
    text: Callable[[Any], str]


PROTOCOLS = {
    "paper": EvaluationProtocol(
        paper.MODELS, paper.REPEATS, paper.plan, paper.run, paper.report, plots.roc, tables.of_paper
    ),
    "user": EvaluationProtocol(
        user.MODELS, user.REPEATS, user.plan, user.run, user.report, plots.wrong_answers, tables.of_user
    ),
}


def run_in_parallel(
    features: Features, trials: list[ModelTrial], stubs: Sequence[int], processes: int
) -> Iterator[tuple[Outcome, float]]:
    """Each trial's outcome in order, with the CPU seconds that it took."""
    with parallel_config("loky", inner_max_num_threads=1):
        yield from Parallel(processes, return_as="generator", batch_size=1)(
            delayed(_timed)(features, trial, stubs) for trial in trials
        )


def _timed(features: Features, trial: ModelTrial, stubs: Sequence[int]) -> tuple[Outcome, float]:
    started = time.process_time()
    outcome = PROTOCOLS[trial.protocol].run(features, trial, lambda *_: None, stubs)
    return outcome, time.process_time() - started
