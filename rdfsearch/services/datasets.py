"""What a curator does to a dataset. Each verb changes the truth; a build follows from it."""

from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet

from kxsite.collections import deletion
from kxsite.jobs.models import Job
from kxsite.jobs.queue import cancel_all, enqueue
from rdfsearch.models import Dataset, Evaluation

BUILD_JOB = "rdfsearch.build"
TRAINING_JOB = "rdfsearch.training"
ENCODING_JOB = "rdfsearch.encode"
PICTURES_JOB = "rdfsearch.pictures"
EVALUATION_JOB = "rdfsearch.evaluation"
TRIAL_JOB = "rdfsearch.trial"


@transaction.atomic
def choose_class(dataset: Dataset, wanted_class: str) -> None:
    Dataset.objects.filter(pk=dataset.pk).update(wanted_class=wanted_class)
    rebuild(dataset)


def choose_model(dataset: Dataset, name: str) -> None:
    """Make a model live; "" is Auto. Raises `DoesNotFit` for a name that is unknown or a network that is too costly."""
    from rdfsearch.engine.classifiers.trainer import require_fit
    from rdfsearch.services.builds import live_index

    if name:
        index = live_index(dataset)
        require_fit(name, index.features if index else None)
    _switch_model(dataset, Dataset.objects.exclude(wanted_model=name), name)


def restore_model(dataset: Dataset) -> None:
    """Go back to the choice before the present one."""
    _switch_model(dataset, Dataset.objects.exclude(previous_model=None), F("previous_model"))


@transaction.atomic
def _switch_model(dataset: Dataset, among: QuerySet[Dataset], name: str | F) -> None:
    among.filter(pk=dataset.pk).update(wanted_model=name, previous_model=F("wanted_model"))
    queue_training(dataset)


def set_public(dataset: Dataset, is_public: bool) -> None:
    Dataset.objects.filter(pk=dataset.pk).update(is_public=is_public)


@transaction.atomic
def delete_dataset(dataset: Dataset) -> None:
    cancel_all(dataset.job_subject, partial(lock, dataset))
    deletion.remove_on_commit(dataset.folder)
    dataset.delete()


@transaction.atomic
def rebuild(dataset: Dataset, withdrawal: bool = False) -> None:
    revise(dataset, withdrawal)
    queue_build(dataset)


def revise(dataset: Dataset, withdrawal: bool = False) -> None:
    """After a withdrawal, visitors are not shown the dataset until a build without that data is live."""
    marks = {"withdrawal_revision": F("revision") + 1} if withdrawal else {}
    Dataset.objects.filter(pk=dataset.pk).update(revision=F("revision") + 1, **marks)


def queue_build(dataset: Dataset) -> None:
    enqueue(BUILD_JOB, dataset.job_subject, f"Import and train {dataset.title}"[:200], {"dataset": dataset.pk})


def resume_building(dataset: Dataset) -> None:
    """After a process died between a change and its job. A build that failed or was cancelled waits for Retry."""
    last = Job.objects.filter(kind=BUILD_JOB, subject=dataset.job_subject).order_by("pk").last()
    is_behind = Dataset.objects.filter(pk=dataset.pk, build_revision__lt=F("revision")).exists()
    if is_behind and (last is None or last.state == Job.State.DONE):
        queue_build(dataset)


def queue_training(dataset: Dataset) -> None:
    enqueue(TRAINING_JOB, dataset.job_subject, f"Train networks for {dataset.title}"[:200], {"dataset": dataset.pk})


def queue_encoding(dataset: Dataset) -> None:
    if settings.PRETRAINED:
        enqueue(ENCODING_JOB, dataset.job_subject, f"Study the words of {dataset.title}"[:200], {"dataset": dataset.pk})


def queue_pictures(dataset: Dataset) -> None:
    enqueue(PICTURES_JOB, dataset.job_subject, f"Fetch pictures for {dataset.title}"[:200], {"dataset": dataset.pk})


@transaction.atomic
def queue_evaluation(dataset: Dataset, protocol: Evaluation.Protocol) -> None:
    """Does nothing while the same one is under way."""
    lock(dataset)
    under_way = Job.objects.active().filter(kind=EVALUATION_JOB, subject=dataset.job_subject)
    if not under_way.filter(arguments__protocol=protocol.value).exists():
        title = f"Compare the models {protocol.label}: {dataset.title}"[:200]
        enqueue(EVALUATION_JOB, dataset.job_subject, title, {"dataset": dataset.pk, "protocol": protocol.value})


def lock(dataset: Dataset) -> None:
    """Take this before writing to the dataset's other rows, as a build does, or the two could deadlock."""
    list(Dataset.objects.select_for_update().filter(pk=dataset.pk))
