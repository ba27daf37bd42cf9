"""What a curator asks of a dataset's pre-trained model and GRU. Each verb queues a job."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from kxsite.jobs.models import Job
from kxsite.jobs.queue import enqueue
from rdfsearch.engine import transfer
from rdfsearch.models import Dataset, Evaluation

PRETRAINING_JOB = "rdfsearch.pretraining"
TUNING_JOB = "rdfsearch.tuning"
TRANSFER_EVALUATION_JOB = "rdfsearch.transfer_evaluation"
TRANSFER_TRIAL_JOB = "rdfsearch.transfer_trial"
MIN_QUERIES = 5  # one for each fold of the comparison that decides whether the GRU goes live


def sources() -> QuerySet[Dataset]:
    """The datasets that have a pre-trained model to lend."""
    return Dataset.objects.filter(pretrained_format=transfer.FORMAT).exclude(pretrained="")


def source_called(dataset: Dataset, slug: str) -> Dataset | None:
    """A dataset may always be its own source, or keep the one that it has: fine-tuning pre-trains them if need be."""
    own = [source for source in (dataset, dataset.transfer_source) if source and source.slug == slug]
    return own[0] if own else next((source for source in sources() if source.slug == slug), None)


def answered_queries(dataset: Dataset) -> int:
    """How many queries have an accepted right answer."""
    return dataset.judgments.filter(is_accepted=True, is_right=True).values("query").distinct().count()


@transaction.atomic
def choose_source(dataset: Dataset, source: Dataset) -> None:
    Dataset.objects.filter(pk=dataset.pk).update(transfer_source=None if source == dataset else source)
    queue_tuning_if_due(dataset)


def queue_pretraining(dataset: Dataset) -> Job:
    return _queue(PRETRAINING_JOB, dataset, "Pre-train on")


def queue_tuning(dataset: Dataset) -> Job:
    return _queue(TUNING_JOB, dataset, "Learn from the judgments of")


def queue_tuning_if_due(dataset: Dataset) -> None:
    """After any change to what the GRU learns from. With too few judgments, only to take back what it has learnt."""
    has_learnt = dataset.evaluations.filter(protocol=Evaluation.RERANKING)
    is_learning = Job.objects.active().filter(kind=TUNING_JOB, subject=dataset.job_subject)
    if answered_queries(dataset) >= MIN_QUERIES or is_learning.exists() or has_learnt.exists():
        queue_tuning(dataset)


@transaction.atomic
def queue_evaluation(dataset: Dataset, source: Dataset | None = None, pairs: int | None = None) -> Job:
    """By default with the dataset's chosen source, and at full size. Returns the same one if it is under way."""
    lock(dataset)
    arguments = {"dataset": dataset.pk, "source": (source or dataset.transfer_source or dataset).pk, "pairs": pairs}
    under_way = Job.objects.active().filter(kind=TRANSFER_EVALUATION_JOB, subject=dataset.job_subject)
    same = next((job for job in under_way if job.arguments == arguments), None)
    return same or _queue(TRANSFER_EVALUATION_JOB, dataset, "Test the GRU on", arguments)


def lock(dataset: Dataset) -> None:
    Dataset.objects.select_for_update().get(pk=dataset.pk)


def _queue(kind: str, dataset: Dataset, verb: str, arguments: dict[str, Any] | None = None) -> Job:
    return enqueue(kind, dataset.job_subject, f"{verb} {dataset.title}"[:200], arguments or {"dataset": dataset.pk})
