"""What a curator does to a dataset. Each verb changes the truth; a build follows from it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from kxsite.files import leftovers, originals
from kxsite.jobs.models import Job
from kxsite.jobs.queue import cancel_all, enqueue
from rdfsearch.models import Dataset, Evaluation, SourceFile

BUILD_JOB = "rdfsearch.build"
TRAINING_JOB = "rdfsearch.training"
ENCODING_JOB = "rdfsearch.encode"
PICTURES_JOB = "rdfsearch.pictures"
EVALUATION_JOB = "rdfsearch.evaluation"
TRIAL_JOB = "rdfsearch.trial"
State = SourceFile.State


@dataclass
class Intake:
    added: list[SourceFile] = field(default_factory=list)
    changed: list[SourceFile] = field(default_factory=list)  # known bytes, back in use or with another base
    unchanged: list[SourceFile] = field(default_factory=list)
    namesakes: list[str] = field(default_factory=list)  # added beside a different file of the same name


def store_files(dataset: Dataset, files: Iterable[tuple[str, IO[bytes]]]) -> list[originals.Original]:
    """The slow half of an upload, which needs no transaction."""
    return [originals.store(dataset.folder / "originals", name, content) for name, content in files]


@transaction.atomic
def add_sources(dataset: Dataset, stored: list[originals.Original], base: str = "", replace: bool = False) -> Intake:
    lock(dataset)
    for original in stored:
        # Whatever removes an original holds the lock too, so no row is saved without its file.
        (dataset.folder / "originals" / original.digest).stat()
    known = {source.digest: source for source in dataset.sources.all()}
    intake = Intake()
    given = {original.digest: original for original in reversed(stored)}
    others = {source.name for source in known.values() if source.state == State.IN_USE and source.digest not in given}
    for original in given.values():
        source = known.get(original.digest)
        if source is None:
            source = SourceFile(dataset=dataset, base=base, replaces_namesakes=replace, **vars(original))
            intake.added.append(source)
        elif source.state != State.IN_USE or base not in ("", source.base) or (replace and source.name in others):
            source.state, source.base, source.replaces_namesakes = State.IN_USE, base or source.base, replace
            source.statement_count = source.replaced_by = None
            source.save()
            intake.changed.append(source)
        else:
            intake.unchanged.append(source)
    if not replace:
        names = {source.name for source in known.values() if source.state == State.IN_USE}
        intake.namesakes = sorted(names & {source.name for source in intake.added})
    SourceFile.objects.bulk_create(intake.added, batch_size=500)
    if intake.added or intake.changed:
        if replace:
            _mark_as_one_upload([*intake.added, *intake.changed, *intake.unchanged])
        revise(dataset)
    return intake


@transaction.atomic
def unpublish_source(source: SourceFile) -> None:
    _lock_and_refresh(source)
    SourceFile.objects.filter(pk=source.pk).update(state=State.UNPUBLISHED, replaces_namesakes=False)
    rebuild(source.dataset, withdrawal=bool(source.statement_count != 0 and source.state == State.IN_USE))


@transaction.atomic
def restore_source(source: SourceFile) -> None:
    """Put a file back in use. If it had been replaced, what replaced it steps aside."""
    _lock_and_refresh(source)
    if source.replaced_by and source.replaced_by.state == State.IN_USE:
        unpublish_source(source.replaced_by)
    SourceFile.objects.filter(pk=source.pk).update(state=State.IN_USE, replaced_by=None)
    rebuild(source.dataset)


@transaction.atomic
def delete_source(source: SourceFile) -> None:
    _lock_and_refresh(source)
    if source.statement_count != 0 and source.state == State.IN_USE:
        rebuild(source.dataset, withdrawal=True)
    source.delete()
    transaction.on_commit(partial(_remove_original, source))


@transaction.atomic
def _remove_original(source: SourceFile) -> None:
    """Bytes that have been stored again may be on their way to a new row. If they get none, tidying takes them."""
    lock(source.dataset)
    with suppress(FileNotFoundError):
        if source.path.stat().st_mtime <= source.uploaded_at.timestamp():
            source.path.unlink()


@transaction.atomic
def choose_class(dataset: Dataset, wanted_class: str) -> None:
    Dataset.objects.filter(pk=dataset.pk).update(wanted_class=wanted_class)
    rebuild(dataset)


def choose_model(dataset: Dataset, name: str) -> None:
    """Make a model live; "" is Auto. Raises `DoesNotFit` for a name that is unknown or a network that is too costly."""
    from rdfsearch.classifiers.training import require_fit  # numpy and scipy would slow down every command's start
    from rdfsearch.live import live_catalogue

    if name:
        catalogue = live_catalogue(dataset)
        require_fit(name, catalogue.features if catalogue else None)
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
    leftovers.remove_on_commit(dataset.folder)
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


def _lock_and_refresh(source: SourceFile) -> None:
    """Another curator may have changed the file's state since the caller read it, or deleted the file."""
    lock(source.dataset)
    with suppress(SourceFile.DoesNotExist):
        source.refresh_from_db(fields=["state", "statement_count", "replaced_by"])


def _mark_as_one_upload(sources: list[SourceFile]) -> None:
    """Files that came together never replace each other: a browser sends `a/data.ttl` and `b/data.ttl` by one name."""
    now = timezone.now()
    for source in sources:
        source.uploaded_at = now
    SourceFile.objects.bulk_update(sources, ["uploaded_at"], batch_size=500)
