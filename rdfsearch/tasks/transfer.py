"""The jobs that pre-train on a dataset and learn from its judgments. Only what passes the gate goes live."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import Any

import numpy as np

from kxsite.collections.jobs import JobKind
from kxsite.engine.progress import Progress, between
from kxsite.jobs.runner import JobError, Run
from rdfsearch import jobs
from rdfsearch.engine.classifiers.gate import MIN_QUERIES
from rdfsearch.engine.classifiers.model_set import AUTO, ModelSet
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.learning.confirmations import Confirmation
from rdfsearch.engine.learning.descriptions import Description
from rdfsearch.engine.learning.lessons import Lessons
from rdfsearch.engine.learning.trials import Trials
from rdfsearch.engine.transfer import pretraining
from rdfsearch.engine.transfer.cross_validation import CANDIDATES, try_gru
from rdfsearch.engine.transfer.finetuning import SecondStage, fine_tune
from rdfsearch.engine.transfer.pairs import TooLittleDataError
from rdfsearch.engine.transfer.pretraining import Pretrained
from rdfsearch.models import Dataset, Evaluation
from rdfsearch.services import search, transfer
from rdfsearch.services.builds import INDEX, LESSONS, MODEL_SET, PRETRAINED, RERANKER, live_models, require_index
from rdfsearch.services.confirmations import confirmations, judged_pairs
from rdfsearch.tasks.preemption import SupersededError, preemptible_progress, requeued_if_superseded


def pretrain(run: Run, dataset: Dataset) -> None:
    with _attempt(dataset, jobs.PRETRAIN):
        _pretrain(run, dataset, preemptible_progress(run, dataset))
        for learner in [*([] if dataset.transfer_source else [dataset]), *dataset.borrowers.all()]:
            transfer.queue_tuning_if_due(learner)


def tune(run: Run, dataset: Dataset) -> None:
    if (index := INDEX.load(dataset)) is None:
        return
    with _attempt(dataset, jobs.FINE_TUNE):
        if len(confirmed := confirmations(dataset, index)) < MIN_QUERIES:
            _publish_lessons(run, dataset, None)
            _publish_reranker(run, dataset, None, None)
            return
        progress = preemptible_progress(run, dataset)
        trials, lessons = _lessons(dataset, index, confirmed, between(progress, 0, 0.4))
        _publish_lessons(run, dataset, lessons)  # searches need not wait for the GRU
        stage = None
        with suppress(TooLittleDataError):
            stage = _second_stage(run, dataset, trials, between(progress, 0.4, 1))
        report = {
            "queries": len(trials.tested),
            "source": (dataset.transfer_source or dataset).title,
            "trials": [asdict(trial) for trial in trials.results],
        }
        _publish_reranker(run, dataset, stage, report)


@contextmanager
def _attempt(dataset: Dataset, kind: JobKind) -> Iterator[None]:
    try:
        with requeued_if_superseded(lambda: kind.enqueue(dataset)):
            yield
    except TooLittleDataError as error:
        raise JobError(str(error)) from error


def _pretrain(run: Run, dataset: Dataset, progress: Progress) -> Pretrained:
    model = pretraining.pretrain(require_index(dataset), progress=progress)
    PRETRAINED.publish(run, dataset, model)
    dataset.remove_folder_if_deleted()  # it may be another dataset than the job's own
    return model


def _lessons(
    dataset: Dataset, index: DatasetIndex, confirmed: list[Confirmation], progress: Progress
) -> tuple[Trials, Lessons | None]:
    model = live_models(dataset, index)[AUTO]

    def first_stage(description: Description) -> np.ndarray:
        progress("Searching for the confirmed descriptions", 0)
        return search.first_stage(dataset, index, description, 1, model).probabilities

    trials = Trials.of(index, confirmed, first_stage)
    trials.try_error_rates(between(progress, 0.1, 0.3))
    trials.try_counts(between(progress, 0.3, 0.4))
    if names := [network.name for network in (MODEL_SET.load(dataset) or ModelSet()).networks]:
        trials.try_network(model.name if model.name in names else names[0], between(progress, 0.4, 1))
    lessons = Lessons(model.name, trials.lessons, trials.error_rates)
    return trials, lessons if lessons.lessons or lessons.error_rates else None


def _second_stage(run: Run, dataset: Dataset, trials: Trials, progress: Progress) -> SecondStage | None:
    if sum(bool(found.description.sentence.text) for found in trials.confirmations) < MIN_QUERIES:
        return None
    source, judged = dataset.transfer_source or dataset, judged_pairs(dataset, trials.index)
    pretrained = PRETRAINED.load(source) or _pretrain(run, source, between(progress, 0, 0.4))
    if not (weight := try_gru(trials, pretrained, judged, between(progress, 0.4, 0.85))):
        return None
    return SecondStage(fine_tune(pretrained, trials.index, judged, between(progress, 0.85, 1)), weight, CANDIDATES)


def _publish_lessons(run: Run, dataset: Dataset, lessons: Lessons | None) -> None:
    if not LESSONS.publish(run, dataset, lessons):
        raise SupersededError


def _publish_reranker(run: Run, dataset: Dataset, stage: SecondStage | None, report: dict[str, Any] | None) -> None:
    with RERANKER.publishing(run, dataset, stage) as is_live:
        if is_live:
            dataset.evaluations.filter(protocol=Evaluation.RERANKING).delete()
        if is_live and report:
            revision = dataset.build_revision
            dataset.evaluations.create(protocol=Evaluation.RERANKING, revision=revision, report=report, plots={})
    if not is_live:
        raise SupersededError
