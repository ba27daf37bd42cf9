"""What a curator chooses for a dataset as a whole, and the rebuild that follows any change to its data."""

from django.db import transaction
from django.db.models import F, QuerySet, Sum

from kxsite.jobs.models import Job
from rdfsearch import jobs
from rdfsearch.models import Dataset, SourceFile

SMALL_STATEMENTS = 200_000  # which are built in a few seconds
SMALL_UPLOAD = 2**20  # bytes, which may be compressed


@transaction.atomic
def choose_class(dataset: Dataset, wanted_class: str) -> None:
    dataset.row.update(wanted_class=wanted_class)
    rebuild(dataset)


def choose_model(dataset: Dataset, name: str) -> None:
    """Make a model live; "" is Auto. Raises `DoesNotFitError` for an unknown name or too costly a network."""
    # numpy and scipy would slow down every command's start.
    from rdfsearch.engine.classifiers.trainer import require_fit
    from rdfsearch.services.builds import INDEX

    if name:
        index = INDEX.load(dataset)
        require_fit(name, index.features if index else None)
    _switch_model(dataset, Dataset.objects.exclude(wanted_model=name), name)


def restore_model(dataset: Dataset) -> None:
    """Go back to the choice before the present one."""
    _switch_model(dataset, Dataset.objects.exclude(previous_model=None), F("previous_model"))


@transaction.atomic
def _switch_model(dataset: Dataset, among: QuerySet[Dataset], name: str | F) -> None:
    among.filter(pk=dataset.pk).update(wanted_model=name, previous_model=F("wanted_model"))
    jobs.TRAIN.enqueue(dataset)


@transaction.atomic
def rebuild(dataset: Dataset, withdrawal: bool = False) -> None:
    revise(dataset, withdrawal)
    queue_build(dataset)


def queue_build(dataset: Dataset) -> Job:
    """A small dataset is built beside the long jobs, so that no change to it waits for one."""
    unread = dataset.files.filter(statement_count=None).exclude(state=SourceFile.State.REPLACED)
    is_small = dataset.statement_count <= SMALL_STATEMENTS
    return jobs.BUILD.enqueue(
        dataset, short=is_small and unread.aggregate(size=Sum("size", default=0))["size"] <= SMALL_UPLOAD
    )


def revise(dataset: Dataset, withdrawal: bool = False) -> None:
    """After a withdrawal, visitors are not shown the dataset until a build without that data is live."""
    dataset.revise(**{"withdrawal_revision": F("revision") + 1} if withdrawal else {})
