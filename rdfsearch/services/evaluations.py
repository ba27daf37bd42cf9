"""Asking for a comparison of a dataset's models, and keeping its result."""

from django.db import transaction

from kxsite.jobs.models import Job
from rdfsearch import jobs
from rdfsearch.models import Dataset, Evaluation


@transaction.atomic
def queue_evaluation(dataset: Dataset, protocol: Evaluation.Protocol) -> None:
    """Does nothing while the same one is under way."""
    dataset.lock()
    if not jobs.EVALUATE.jobs(dataset).active().filter(arguments__protocol=protocol.value).exists():
        jobs.EVALUATE.enqueue(dataset, title=f"Compare the models {protocol.label}: {{}}", protocol=protocol.value)


@transaction.atomic
def queue_transfer_evaluation(dataset: Dataset, source: Dataset | None = None, pairs: int | None = None) -> Job:
    """By default with the dataset's chosen source, and at full size. Returns the same one if it is under way."""
    dataset.lock()
    kind, source = jobs.EVALUATE_TRANSFER, source or dataset.transfer_source or dataset
    arguments = kind.arguments(dataset, source=source.pk, pairs=pairs)
    same = next((job for job in kind.jobs(dataset).active() if job.arguments == arguments), None)
    return same or kind.enqueue(dataset, source=source.pk, pairs=pairs)


@transaction.atomic
def keep(evaluation: Evaluation) -> None:
    """Replaces the protocol's last evaluation, unless that is of newer data."""
    if not evaluation.dataset.row.select_for_update().first():
        return
    others = evaluation.dataset.evaluations.filter(protocol=evaluation.protocol)
    if not others.filter(revision__gt=evaluation.revision).exists():
        others.delete()
        evaluation.save()
