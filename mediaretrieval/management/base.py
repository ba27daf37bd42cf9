"""What the commands that add to a library have in common."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from kxsite import errors
from kxsite.collections.deletion import delete_collection
from kxsite.engine.formats.originals import files_under
from kxsite.engine.formats.report import Note
from kxsite.jobs.models import Job
from kxsite.jobs.queue import finish_here, run_here
from kxsite.text import counted
from mediaretrieval import jobs
from mediaretrieval.models import Library, Upload
from mediaretrieval.services import browse, uploads
from mediaretrieval.services.builds import what_is_missing
from mediaretrieval.services.maintenance import catch_up

Receiver = Callable[[Library, list[Note]], Upload]  # it adds a note for each file that it cannot open


class ImportCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the library's name in addresses")
        parser.add_argument("--public", action="store_true", help="publish the library")
        parser.add_argument("--hold-back", action="store_true", help="leave the new items unpublished")

    @errors.reporting_full_disk()
    def add_to(self, slug: str, receive: Receiver, public: bool) -> Upload:
        """Run the import, and all the work that follows from it, to the end."""
        library, is_new = _library(slug)
        try:
            upload = self._load(library, receive)
        except (CommandError, KeyboardInterrupt):
            if is_new and not library.items.exists():
                delete_collection(library)
            raise
        if public:
            library.set_public(True)
        started = timezone.now()
        catch_up(library)
        finish_here(library.job_subject)
        library.refresh_from_db()
        self._summarise(library, upload)
        for job in Job.objects.filter(subject=library.job_subject, state=Job.State.FAILED, ended_at__gte=started):
            self.stderr.write(f"The {upload.kind}s are stored, but “{job}” failed: {job.error}")
        return upload

    def _load(self, library: Library, receive: Receiver) -> Upload:
        unreadable: list[Note] = []
        try:
            upload = receive(library, unreadable)
        except OSError as error:
            raise CommandError(f"The files could not be stored: {error}") from error
        upload.notes = [vars(note) for note in unreadable]
        upload.save(update_fields=["notes"])
        try:
            job = run_here(jobs.IMPORT.name, library.job_subject, f"Import {upload}", {"upload": upload.pk})
        except KeyboardInterrupt:
            uploads.discard(upload)
            raise
        if job.state != Job.State.DONE:
            raise CommandError(printable(job.error) or "The import was cancelled.")
        upload.refresh_from_db()
        for note in upload.report:
            self.stdout.write(printable(str(note)))
        return upload

    def _summarise(self, library: Library, upload: Upload) -> None:
        self.stdout.write(f"{upload.kind.capitalize()}s: {upload.outcome}.")
        if missing := what_is_missing(library):
            self.stdout.write(f"{missing} {library.encoder_failure}".strip())
        counts = browse.item_counts(browse.shown(library))
        clusters = counted(len(browse.cluster_sizes(library)), "cluster")
        access = "public" if library.is_public else "private"
        self.stdout.write(f"{library.slug}: {counts} in {clusters}, {access}, at {library.get_absolute_url()}")


def check_exist(paths: Iterable[Path]) -> None:
    if missing := [str(path) for path in paths if not path.exists()]:
        raise CommandError(f"No such file or folder: {', '.join(missing)}")


def check_hold_files(paths: list[Path]) -> None:
    if next(files_under(paths), None) is None:
        raise CommandError(f"There are no files in {', '.join(map(str, paths))}.")


def opened(files: Iterable[tuple[str, Path]], unreadable: list[Note]) -> Iterator[tuple[str, Path, IO[bytes]]]:
    for name, path in files:
        try:
            content = path.open("rb")
        except OSError as error:
            unreadable.append(Note("skipped", name, f"it could not be opened ({error.strerror})"))
            continue
        with content:
            yield name, path, content


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text)


def _library(slug: str) -> tuple[Library, bool]:
    try:
        Library._meta.get_field("slug").clean(slug, None)
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    title = slug.replace("-", " ").replace("_", " ").capitalize()
    return Library.objects.get_or_create(slug=slug, defaults={"title": title})
