"""The jobs that compare a dataset's models: a parent that plans and reports, and a child for each trial."""

from dataclasses import asdict
from typing import Any

from kxsite.jobs.runner import JobError, Run
from rdfsearch import jobs
from rdfsearch.engine.evaluation import plots
from rdfsearch.engine.evaluation.protocols import PROTOCOLS
from rdfsearch.engine.evaluation.trials import ModelTrial, NothingToTestError
from rdfsearch.models import Dataset, Evaluation
from rdfsearch.services.builds import require_index
from rdfsearch.services.evaluations import keep


def evaluate(run: Run, dataset: Dataset) -> None:
    name = run.arguments["protocol"]
    protocol, features = PROTOCOLS[name], require_index(dataset).features
    try:
        trials = protocol.plan(features, protocol.models, protocol.repeats)
    except NothingToTestError as error:
        raise JobError(str(error)) from error
    parts = [jobs.TRIAL.arguments(dataset, build=dataset.build, trial=asdict(trial)) for trial in trials]
    outcomes = run.gather(jobs.TRIAL.name, parts)
    run.progress("Drawing the plots", 0.98)
    evaluation = written_up(dataset, name, protocol.report(features, outcomes))
    with run.publishing():
        keep(evaluation)


def run_trial(run: Run, dataset: Dataset) -> None:
    index, trial = require_index(dataset), ModelTrial(**run.arguments["trial"])
    if dataset.build != run.arguments["build"]:
        raise JobError("The data changed during the comparison. Retry to compare the models on the new data.")
    run.set_result(PROTOCOLS[trial.protocol].run(index.features, trial, run.progress, index.stubs.tolist()))


def written_up(dataset: Dataset, protocol: str, report: Any) -> Evaluation:
    drawn = {"scree": plots.scree(report.ranking), "models": PROTOCOLS[protocol].plot(report)}
    return Evaluation(
        dataset=dataset, protocol=protocol, revision=dataset.build_revision, report=asdict(report), plots=drawn
    )
