"""The jobs that pre-train on a dataset and fine-tune its GRU, which goes live only if cross-validation shows a gain."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np

from kxsite.collections.jobs import JobKind
from kxsite.engine.progress import Progress, between
from kxsite.jobs.runner import JobError, Run
from rdfsearch import jobs
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.transfer import pretraining, rerank
from rdfsearch.engine.transfer.cross_validation import CANDIDATES, compare
from rdfsearch.engine.transfer.finetuning import Reranker, SecondStage, fine_tune
from rdfsearch.engine.transfer.pairs import Pair, TooLittleDataError
from rdfsearch.engine.transfer.pretraining import Pretrained
from rdfsearch.models import Dataset, Evaluation
from rdfsearch.services import judgments, search, transfer
from rdfsearch.services.builds import INDEX, PRETRAINED, RERANKER
from rdfsearch.tasks.preemption import SupersededError, preemptible_progress, requeued_if_superseded

COMPARING_SHARE = 0.75


def pretrain(run: Run, dataset: Dataset) -> None:
    with _attempt(dataset, jobs.PRETRAIN):
        _pretrain(run, dataset, preemptible_progress(run, dataset))
        for learner in [*([] if dataset.transfer_source else [dataset]), *dataset.borrowers.all()]:
            transfer.queue_tuning_if_due(learner)


def tune(run: Run, dataset: Dataset) -> None:
    if (index := INDEX.load(dataset)) is None:
        return
    with _attempt(dataset, jobs.FINE_TUNE):
        judged = judged_pairs(dataset, index)
        if len({pair.query for pair in judged if pair.relevant}) < transfer.MIN_QUERIES:
            _publish_reranker(run, dataset, None, None)
        else:
            _publish_reranker(run, dataset, *_tuned(run, dataset, index, judged))


def judged_pairs(dataset: Dataset, index: DatasetIndex) -> list[Pair]:
    """The accepted judgments in this build's numbering. Those of entities that it lacks wait for them to come back."""
    accepted = dataset.judgments.filter(is_accepted=True).order_by("pair").values_list("query", "iri", "is_right")
    found = ((query, judgments.entity_with_iri(index, iri), is_right) for query, iri, is_right in accepted)
    return [Pair(query, entity, is_right) for query, entity, is_right in found if entity is not None]


@contextmanager
def _attempt(dataset: Dataset, kind: JobKind) -> Iterator[None]:
    try:
        with requeued_if_superseded(lambda: kind.enqueue(dataset)):
            yield
    except TooLittleDataError as error:
        raise JobError(str(error)) from error


def _pretrain(run: Run, dataset: Dataset, progress: Progress) -> Pretrained:
    if (index := INDEX.load(dataset)) is None:
        raise JobError(f"{dataset.title} has to be imported before a model can be pre-trained on it.")
    model = pretraining.pretrain(index, progress=progress)
    PRETRAINED.publish(run, dataset, model)
    dataset.remove_folder_if_deleted()  # it may be another dataset than the job's own
    return model


def _tuned(run: Run, dataset: Dataset, index: DatasetIndex, judged: list[Pair]) -> tuple[Reranker | None, dict]:
    """The GRU if it gains, and the comparison for the model page."""
    source, progress = dataset.transfer_source or dataset, preemptible_progress(run, dataset)
    pretrained = PRETRAINED.load(source) or _pretrain(run, source, progress)

    def first_stage(query: str) -> tuple[np.ndarray, np.ndarray]:
        progress("Searching for the judged queries", 0)
        found = search.first_stage(dataset, index, [], query, CANDIDATES)
        return found.entities, rerank.first_scores(index, found)

    comparison = compare(pretrained, index, judged, first_stage, between(progress, 0, COMPARING_SHARE))
    report = asdict(comparison) | {"judgments": len(judged), "source": source.title}
    if not comparison.gains:
        return None, report
    return fine_tune(pretrained, index, judged, between(progress, COMPARING_SHARE, 1)), report


def _publish_reranker(run: Run, dataset: Dataset, reranker: Reranker | None, report: dict | None) -> None:
    stage = SecondStage(reranker, report["weight"], CANDIDATES) if reranker and report else None
    with RERANKER.publishing(run, dataset, stage) as is_live:
        if is_live:
            dataset.evaluations.filter(protocol=Evaluation.RERANKING).delete()
        if is_live and report:
            revision = dataset.build_revision
            dataset.evaluations.create(protocol=Evaluation.RERANKING, revision=revision, report=report, plots={})
    if not is_live:
        raise SupersededError
