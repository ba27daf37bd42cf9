"""Paper 1's protocol: hold out rows of the matrix, and ask each network whose rows they are."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from kxsite.engine.progress import Progress
from rdfsearch.engine.classifiers.networks.registry import NETWORKS
from rdfsearch.engine.evaluation import splits
from rdfsearch.engine.evaluation.metrics import ClassificationMetrics
from rdfsearch.engine.evaluation.trials import FacetRanking, ModelTrial, NothingToTestError, Outcome
from rdfsearch.engine.features.matrix import Features
from rdfsearch.engine.features.paper_matrix import (
    MAX_ROWS,
    Normaliser,
    PaperMatrix,
    balanced,
    combinations,
    paper_facets,
)
from rdfsearch.engine.features.selection import Selection

MODELS = list(NETWORKS)
REPEATS = 30
MAX_BYTES, MAX_SECONDS = 1 << 30, 60  # for one network on one split


@dataclass
class PaperResult:
    model: str
    title: str
    refusal: str = ""
    holdout: ClassificationMetrics | None = None  # the mean of the repeats
    deviation: float = 0  # of their errors
    fold_error: float | None = None
    seconds: float = 0  # of CPU, to train on one split


@dataclass
class PaperReport:
    entities: int
    rows: int
    repeats: int
    kept: tuple[int, int]  # the fewest and the most facets that a split selected
    ranking: FacetRanking  # from all rows, for display alone
    results: list[PaperResult]


def matrix(features: Features) -> PaperMatrix:
    return combinations(features, paper_facets(features), np.arange(features.entity_count), seed=0)


def plan(features: Features, models: list[str], repeats: int) -> list[ModelTrial]:
    if features.entity_count >= MAX_ROWS:
        raise NothingToTestError(f"The paper's test needs several rows for an entity, and {MAX_ROWS:,} rows at most.")
    table = matrix(features)
    trials = [ModelTrial("paper", "holdout", number, models) for number in range(repeats)]
    trials += [ModelTrial("paper", "fold", number, models) for number in range(splits.FOLDS)]
    if not (trials := [trial for trial in trials if len(set(table.entities[_tested(table, trial)])) > 1]):
        raise NothingToTestError(
            "The paper's test holds back some of an entity's rows. "
            "It needs at least two entities that have several values for a feature, and so several rows."
        )
    return trials


def run(features: Features, trial: ModelTrial, progress: Progress, stubs: Sequence[int] = ()) -> Outcome:
    """Balancing, scaling and selection see only the training rows. As published, stubs have rows like the rest."""
    table = matrix(features)
    tested = _tested(table, trial)
    training, test = balanced(table.take(np.delete(np.arange(len(table)), tested)), trial.number), table.take(tested)
    kept = np.searchsorted(table.facets, Selection.of(training).kept)
    normalise = Normaliser.of(training.codes[:, kept])
    inputs, test_inputs = normalise(training.codes[:, kept]), normalise(test.codes[:, kept])
    outcome: Outcome = {"kind": trial.kind, "kept": len(kept), "models": {}}
    for done, name in enumerate(trial.models):
        progress(f"Training {name.upper()}", done / len(trial.models))
        network = NETWORKS[name].paper(len(inputs)).set_params(random_state=trial.number)
        cost = network.cost(*inputs.shape, features.entity_count)
        if cost.bytes > MAX_BYTES or cost.seconds > MAX_SECONDS:
            need = f"{cost.bytes / 2**30:,.1f} GB and {cost.seconds:,.0f} s"
            outcome["models"][name] = {"refusal": f"Each split would take about {need}."}
            continue
        started = time.process_time()
        network.fit(inputs, training.entities)
        seconds = time.process_time() - started
        metrics = ClassificationMetrics.of(network.predict_proba(test_inputs), test.entities)
        outcome["models"][name] = {"seconds": seconds, "recognition": asdict(metrics)}
    return outcome


def report(features: Features, outcomes: list[Outcome]) -> PaperReport:
    table = matrix(features)
    kept = [outcome["kept"] for outcome in outcomes]
    results = [_result(name, outcomes) for name in outcomes[0]["models"]]
    return PaperReport(
        entities=features.entity_count,
        rows=len(table),
        repeats=sum(outcome["kind"] == "holdout" for outcome in outcomes),
        kept=(min(kept), max(kept)),
        ranking=FacetRanking.of(features, Selection.of(balanced(table, seed=0))),
        results=sorted(results, key=lambda result: result.holdout.error if result.holdout else np.inf),
    )


def _tested(table: PaperMatrix, trial: ModelTrial) -> np.ndarray:
    return (splits.holdout if trial.kind == "holdout" else splits.fold)(table.entities, trial.number)


def _result(name: str, outcomes: list[Outcome]) -> PaperResult:
    runs = [outcome["models"][name] | {"kind": outcome["kind"]} for outcome in outcomes]
    if refusals := [run["refusal"] for run in runs if "refusal" in run]:
        return PaperResult(name, NETWORKS[name].title, refusals[0])
    repeats = [run["recognition"] for run in runs if run["kind"] == "holdout"]
    folds = [run["recognition"]["error"] for run in runs if run["kind"] == "fold"]
    return PaperResult(
        name,
        NETWORKS[name].title,
        holdout=ClassificationMetrics(
            **{key: np.mean([each[key] for each in repeats], axis=0).tolist() for key in repeats[0]}
        ),
        deviation=float(np.std([each["error"] for each in repeats], ddof=min(1, len(repeats) - 1))),
        fold_error=float(np.mean(folds)) if len(folds) == splits.FOLDS else None,
        seconds=float(np.mean([run["seconds"] for run in runs])),
    )
