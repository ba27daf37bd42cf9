"""A dataset's source files: adding, unpublishing, restoring and deleting them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from kxsite.engine.formats import originals
from rdfsearch import jobs
from rdfsearch.models import Dataset, SourceFile
from rdfsearch.services.datasets import rebuild

State = SourceFile.State


@dataclass
class Intake:
    added: list[SourceFile] = field(default_factory=list)
    changed: list[SourceFile] = field(default_factory=list)  # known bytes, back in use or with another base
    unchanged: list[SourceFile] = field(default_factory=list)
    same_name: list[str] = field(default_factory=list)  # added beside a different file of the same name


def store_files(dataset: Dataset, files: Iterable[tuple[str, IO[bytes]]]) -> list[originals.Original]:
    """The slow half of an upload, which needs no transaction."""
    return [originals.store(dataset.folder / "originals", name, content) for name, content in files]


@transaction.atomic
def add_sources(dataset: Dataset, stored: list[originals.Original], base: str = "", replace: bool = False) -> Intake:
    dataset.lock()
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
        intake.same_name = sorted(names & {source.name for source in intake.added})
    SourceFile.objects.bulk_create(intake.added, batch_size=500)
    if intake.added or intake.changed:
        if replace:
            _mark_as_one_upload([*intake.added, *intake.changed, *intake.unchanged])
        dataset.revise()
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


def take_files(dataset: Dataset, files: Iterable[UploadedFile], base: str, replace: bool) -> Intake:
    stored = store_files(dataset, ((file.name or "", file) for file in files))
    with transaction.atomic():
        intake = add_sources(dataset, stored, base, replace)
        if intake.added or intake.changed:
            jobs.BUILD.enqueue(dataset)
    return intake


@transaction.atomic
def _remove_original(source: SourceFile) -> None:
    """Bytes that have been stored again may be on their way to a new row. If they get none, the clean-up takes them."""
    source.dataset.lock()
    with suppress(FileNotFoundError):
        if source.path.stat().st_mtime <= source.uploaded_at.timestamp():
            source.path.unlink()


def _lock_and_refresh(source: SourceFile) -> None:
    """Another curator may have changed the file's state since the caller read it, or deleted the file."""
    source.dataset.lock()
    with suppress(SourceFile.DoesNotExist):
        source.refresh_from_db(fields=["state", "statement_count", "replaced_by"])


def _mark_as_one_upload(sources: list[SourceFile]) -> None:
    """Files that came together never replace each other: a browser sends `a/data.ttl` and `b/data.ttl` by one name."""
    now = timezone.now()
    for source in sources:
        source.uploaded_at = now
    SourceFile.objects.bulk_update(sources, ["uploaded_at"], batch_size=500)
