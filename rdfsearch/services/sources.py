"""A dataset's files: adding, unpublishing, restoring and deleting them. See `versions` for how a new one is placed."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from kxsite.engine.formats import originals
from rdfsearch.models import Dataset, Source, SourceFile
from rdfsearch.services.datasets import queue_build, rebuild
from rdfsearch.services.table_choices import overlaid

State = SourceFile.State
Intent = SourceFile.Intent


@dataclass
class Intake:
    added: list[SourceFile] = field(default_factory=list)
    changed: list[SourceFile] = field(default_factory=list)  # known bytes, back in use or with another base
    unchanged: list[SourceFile] = field(default_factory=list)
    same_name: list[str] = field(default_factory=list)  # of new files, that a different file in use has too


def store_files(dataset: Dataset, files: Iterable[tuple[str, IO[bytes]]]) -> list[originals.Original]:
    """The slow half of an upload, which needs no transaction."""
    from rdfsearch.services.bundles import bundled  # numpy would slow down every command's start

    return bundled(dataset, [originals.store(dataset.folder / "originals", name, content) for name, content in files])


@transaction.atomic
def add_sources(
    dataset: Dataset, stored: list[originals.Original], base: str = "", intent: Intent = Intent.ASK_IF_ALIKE
) -> Intake:
    """A file that may be a new version is pending until the next build job has compared it with the sources."""
    known = _lock_for(dataset, stored)
    given = {original.digest: original for original in reversed(stored)}
    others = {file.name for file in known.values() if file.state == State.IN_USE and file.digest not in given}
    intake, now = Intake(), timezone.now()
    for original in given.values():
        if (file := known.get(original.digest)) is None:
            intake.added.append(SourceFile(dataset=dataset, base=base, state=State.PENDING, **vars(original)))
        elif file.state != State.IN_USE or base not in ("", file.base):
            file.base = base or file.base
            intake.changed.append(file)
        elif intent == Intent.REPLACE and file.name in others:
            intake.changed.append(file)
        else:
            intake.unchanged.append(file)
    intake.same_name = sorted(others & {file.name for file in intake.added})
    for file in intake.added:
        file.intent = intent
    is_first = not dataset.sources.exists()
    SourceFile.objects.bulk_create(intake.added, batch_size=500)
    # Files that came together never replace each other: a browser sends `a/data.ttl` and `b/data.ttl` by one name.
    together = [*intake.added, *intake.changed, *intake.unchanged] if intake.added or intake.changed else []
    for file in together:
        file.uploaded_at = now
    SourceFile.objects.bulk_update(together, ["uploaded_at"], batch_size=500)
    if intake.added and (is_first or intent == Intent.SEPARATE):
        use_separately(dataset, intake.added)
    for file in intake.changed:
        _take_again(file, intent)
    return intake


@transaction.atomic
def add_version(source: Source, original: originals.Original) -> SourceFile | None:
    """Have a file reviewed as the next version of a source. Returns None if it is in use already."""
    dataset = source.dataset
    file = _lock_for(dataset, [original]).get(original.digest) or SourceFile(dataset=dataset, **vars(original))
    if file.pk and file.state == State.IN_USE:
        return None
    propose(file, source)
    queue_build(dataset)
    return file


def intent_of(replace: bool, separate: bool) -> Intent:
    """For the command and the API. A file that has nothing but its name in common with another is added beside it."""
    return Intent.REPLACE if replace else Intent.SEPARATE if separate else Intent.ASK_IF_ALIKE


def take_files(dataset: Dataset, files: Iterable[UploadedFile], base: str, intent: Intent) -> Intake:
    stored = store_files(dataset, ((file.name or "", file) for file in files))
    with transaction.atomic():
        intake = add_sources(dataset, stored, base, intent)
        if intake.added or intake.changed:
            queue_build(dataset)
    return intake


def use_separately(dataset: Dataset, files: list[SourceFile]) -> None:
    """Put files in use, each as a source of its own. The caller holds the lock."""
    sources = [Source(dataset=dataset, name=file.name, choices=file.choices) for file in files]
    for file, source in zip(files, Source.objects.bulk_create(sources, batch_size=500), strict=True):
        file.source, file.state, file.intent, file.choices = source, State.IN_USE, "", {}
    SourceFile.objects.bulk_update(files, ["source", "state", "intent", "choices"], batch_size=200)
    dataset.revise()


def use_as_version(file: SourceFile, source: Source) -> None:
    """Put a file in use in place of the source's other versions. The caller holds the lock."""
    _inherit_base(file, source)
    source.files.filter(state__in=[State.IN_USE, State.UNPUBLISHED]).update(state=State.REPLACED)
    source.refresh_from_db(fields=["choices"])
    source.name, source.choices = file.name, overlaid(source.choices, file.choices)
    source.save(update_fields=["name", "choices"])
    file.source, file.state, file.intent, file.choices = source, State.IN_USE, "", {}
    file.save()
    file.dataset.revise()


def propose(file: SourceFile, source: Source) -> None:
    """A source has one version under review. An earlier one that was waiting stays among its versions."""
    _inherit_base(file, source)
    source.files.filter(state=State.PENDING).update(state=State.REPLACED)
    file.source, file.state, file.intent = source, State.PENDING, ""
    file.save()


def retire_same_name(file: SourceFile) -> None:
    """Other files in use that have this one's name become its earlier versions, unless they came with it."""
    others = file.dataset.files.filter(name=file.name, state=State.IN_USE).exclude(uploaded_at=file.uploaded_at)
    others.update(state=State.REPLACED, source=file.source)


@transaction.atomic
def unpublish_file(file: SourceFile) -> None:
    if _lock_and_refresh(file) and file.state == State.IN_USE:
        SourceFile.objects.filter(pk=file.pk).update(state=State.UNPUBLISHED)
        rebuild(file.dataset, withdrawal=file.statement_count != 0)


@transaction.atomic
def restore_file(file: SourceFile) -> None:
    """Put a version back in use, alone. What the one in use said is withdrawn."""
    if _lock_and_refresh(file) and file.source and file.state in (State.UNPUBLISHED, State.REPLACED):
        takes_over = file.source.files.filter(state=State.IN_USE).exists()
        use_as_version(file, file.source)
        rebuild(file.dataset, withdrawal=takes_over)


@transaction.atomic
def delete_file(file: SourceFile) -> None:
    """What is remembered of its tables stays, so that an ignored column is still ignored if the table comes back."""
    if not _lock_and_refresh(file):
        return
    if file.state == State.IN_USE and file.statement_count != 0:
        rebuild(file.dataset, withdrawal=True)
    elif file.state == State.PENDING and file.dataset.files.filter(state=State.PENDING).count() > 1:
        queue_build(file.dataset)  # to review the others without it
    file.delete()
    file.dataset.sources.filter(files=None, memory=b"").delete()
    transaction.on_commit(partial(_remove_original, file))


def _lock_for(dataset: Dataset, stored: list[originals.Original]) -> dict[str, SourceFile]:
    """Returns the dataset's files by digest."""
    dataset.lock()
    for original in stored:
        # Whatever removes an original holds the lock too, so no row is saved without its file.
        (dataset.folder / "originals" / original.digest).stat()
    return {file.digest: file for file in dataset.files.all()}


def _take_again(file: SourceFile, intent: Intent) -> None:
    """For bytes that the dataset has, but not in use as they were sent now."""
    has_rival = file.source and file.source.files.filter(state=State.IN_USE).exclude(pk=file.pk).exists()
    if intent == Intent.SEPARATE and (has_rival or not file.source):
        file.save(update_fields=["base"])
        use_separately(file.dataset, [file])
    elif file.source is None:
        file.intent = intent
        file.save()
    elif intent != Intent.REPLACE and (has_rival or file.state == State.PENDING):
        propose(file, file.source)
    else:
        file.statement_count = None
        use_as_version(file, file.source)
        if intent == Intent.REPLACE:
            retire_same_name(file)


def _inherit_base(file: SourceFile, source: Source) -> None:
    """Relative IRIs must resolve as they did, or every edit would be detached."""
    if not file.base and file.statement_count is None:
        file.base = source.files.exclude(base="").values_list("base", flat=True).first() or ""


@transaction.atomic
def _remove_original(file: SourceFile) -> None:
    """Bytes that have been stored again may be on their way to a new row. If they get none, the clean-up takes them."""
    file.dataset.lock()
    with suppress(FileNotFoundError):
        if file.path.stat().st_mtime <= file.uploaded_at.timestamp():
            file.path.unlink()


def _lock_and_refresh(file: SourceFile) -> bool:
    """Another curator may have changed the file's state since the caller read it. Returns whether it still exists."""
    file.dataset.lock()
    try:
        file.refresh_from_db()
    except SourceFile.DoesNotExist:
        return False
    return True
