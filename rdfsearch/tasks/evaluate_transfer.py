"""The jobs of paper 2's evaluation: a parent that plans and reports, and a child for each trial."""

from dataclasses import asdict
from hashlib import blake2b

from kxsite.jobs.runner import JobError, Run
from rdfsearch import jobs
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.transfer.evaluation import plots, trials
from rdfsearch.engine.transfer.evaluation.report import TransferReport
from rdfsearch.engine.transfer.pairs import Pair, TooLittleDataError
from rdfsearch.models import Dataset, Evaluation
from rdfsearch.services.builds import require_index
from rdfsearch.services.confirmations import judged_pairs
from rdfsearch.services.evaluations import keep


def evaluate(run: Run, dataset: Dataset) -> None:
    source, _, _, state = _inputs(run, dataset)
    planned = trials.plan(pairs, pairs) if (pairs := run.arguments["pairs"]) else trials.plan()
    parts = [run.arguments | {"state": state, "trial": asdict(trial)} for trial in planned]
    report = TransferReport.of(run.gather(jobs.TRANSFER_TRIAL.name, parts))
    run.progress("Drawing the plots", 0.98)
    evaluation = Evaluation(
        dataset=dataset,
        protocol=Evaluation.TRANSFER,
        revision=dataset.build_revision,
        report=asdict(report) | {"source": source.title},
        plots={"folds": plots.f1_by_fold(report), "words": plots.embeddings(report)},
    )
    with run.publishing():
        keep(evaluation)


def run_trial(run: Run, dataset: Dataset) -> None:
    source, index, judged, state = _inputs(run, dataset)
    if state != run.arguments["state"]:
        raise JobError("The data or its judgments changed during the test. Retry to test on what there is now.")
    try:
        outcome = trials.run(
            require_index(source), index, judged, trials.TransferTrial(**run.arguments["trial"]), run.progress
        )
    except TooLittleDataError as error:
        raise JobError(str(error)) from error
    run.set_result(outcome)


def _inputs(run: Run, dataset: Dataset) -> tuple[Dataset, DatasetIndex, list[Pair], str]:
    """With a digest of them: trials can only be compared if they had the same."""
    if (source := Dataset.objects.filter(pk=run.arguments["source"]).first()) is None:
        raise JobError("The dataset to pre-train on has been deleted.")
    index = require_index(dataset)
    judged = judged_pairs(dataset, index)
    state = blake2b(repr((source.build, dataset.build, judged)).encode(), digest_size=16).hexdigest()
    return source, index, judged, state
