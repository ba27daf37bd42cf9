"""The jobs that pre-train on a dataset and fine-tune its GRU, which goes live only if cross-validation shows a gain."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict

import numpy as np

from kxsite.engine import builds
from kxsite.engine.progress import Progress, between
from kxsite.jobs.runner import JobError, Run
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.transfer import FORMAT, pretraining, rerank
from rdfsearch.engine.transfer.cross_validation import CANDIDATES, compare
from rdfsearch.engine.transfer.finetuning import Reranker, SecondStage, fine_tune
from rdfsearch.engine.transfer.pairs import Pair, TooLittleDataError
from rdfsearch.engine.transfer.pretraining import Pretrained
from rdfsearch.models import Dataset, Evaluation
from rdfsearch.services import judgments, search, transfer
from rdfsearch.services.builds import live_index
from rdfsearch.tasks.preemption import SupersededError, preemptible_progress

COMPARING_SHARE = 0.75


def pretrain(run: Run, dataset: Dataset) -> None:
    with _attempt(dataset, transfer.queue_pretraining):
        _pretrain(run, dataset, preemptible_progress(run, dataset))
        for learner in [*([] if dataset.transfer_source else [dataset]), *dataset.borrowers.all()]:
            transfer.queue_tuning_if_due(learner)


def tune(run: Run, dataset: Dataset) -> None:
    if (index := live_index(dataset)) is None:
        return
    with _attempt(dataset, transfer.queue_tuning):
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


def stored_model(source: Dataset) -> Pretrained | None:
    if source.pretrained and source.pretrained_format == FORMAT:
        with suppress(FileNotFoundError):
            return builds.read(source.pretrained_folder / source.pretrained, Pretrained)
    return None


@contextmanager
def _attempt(dataset: Dataset, queue_again: Callable[[Dataset], object]) -> Iterator[None]:
    try:
        yield
    except SupersededError:
        queue_again(dataset)
    except TooLittleDataError as error:
        raise JobError(str(error)) from error
    finally:
        _tidy_if_deleted(dataset)


def _tidy_if_deleted(dataset: Dataset) -> None:
    """Saving makes the folder of a dataset that was deleted meanwhile again."""
    if not Dataset.objects.filter(key=dataset.key).exists():
        shutil.rmtree(dataset.folder, ignore_errors=True)


def _pretrain(run: Run, dataset: Dataset, progress: Progress) -> Pretrained:
    if (index := live_index(dataset)) is None:
        raise JobError(f"{dataset.title} has to be imported before a model can be pre-trained on it.")
    model = pretraining.pretrain(index, progress=progress)
    name = builds.write(dataset.pretrained_folder, dataset.build_revision, model)
    with run.publishing():
        unchanged = Dataset.objects.filter(pk=dataset.pk, pretrained=dataset.pretrained)
        is_published = unchanged.update(pretrained=name, pretrained_format=FORMAT)
    if spare := dataset.pretrained if is_published else name:
        shutil.rmtree(dataset.pretrained_folder / spare, ignore_errors=True)
    _tidy_if_deleted(dataset)
    return model


def _tuned(run: Run, dataset: Dataset, index: DatasetIndex, judged: list[Pair]) -> tuple[Reranker | None, dict]:
    """The GRU if it gains, and the comparison for the model page."""
    source, progress = dataset.transfer_source or dataset, preemptible_progress(run, dataset)
    pretrained = stored_model(source) or _pretrain(run, source, progress)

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
    folder, name = dataset.rerankers_folder, ""
    if reranker and report:
        stage = SecondStage(reranker, report["weight"], CANDIDATES)
        name = builds.write(folder, dataset.build_revision, stage)
    with run.publishing():
        unchanged = Dataset.objects.filter(pk=dataset.pk, build=dataset.build, reranker=dataset.reranker)
        if is_published := unchanged.update(reranker=name):
            dataset.evaluations.filter(protocol=Evaluation.RERANKING).delete()
            if report:
                revision = dataset.build_revision
                dataset.evaluations.create(protocol=Evaluation.RERANKING, revision=revision, report=report, plots={})
    if spare := dataset.reranker if is_published else name:
        shutil.rmtree(folder / spare, ignore_errors=True)
    if not is_published:
        raise SupersededError
