"""What the commands that add to a library have in common."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from django.core.management.base import CommandError
from django.utils import timezone

from kxsite import errors
from kxsite.collections.commands import ImportCommand
from kxsite.engine.formats.report import Note
from kxsite.jobs.models import Job
from kxsite.jobs.queue import finish_here
from kxsite.text import counted, printable
from mediaretrieval import jobs
from mediaretrieval.models import Library, Upload
from mediaretrieval.services import browse, uploads
from mediaretrieval.services.builds import what_is_missing
from mediaretrieval.services.maintenance import catch_up

Receiver = Callable[[Library, list[Note]], Upload]  # it adds a note for each file that it cannot open


class LibraryImportCommand(ImportCommand[Library]):
    model = Library

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--hold-back", action="store_true", help="leave the new items unpublished")

    @errors.reporting_full_disk()
    def add_to(self, slug: str, receive: Receiver, public: bool) -> Upload:
        """Run the import, and all the work that follows from it, to the end."""
        with self.importing_into(slug, public) as library:
            upload = self._load(library, receive)
        started = timezone.now()
        catch_up(library)
        finish_here(library.job_subject)
        library.refresh_from_db()
        self._summarise(library, upload)
        for job in Job.objects.filter(subject=library.job_subject, state=Job.State.FAILED, ended_at__gte=started):
            self.stderr.write(f"The {upload.kind}s are stored, but “{job}” failed: {job.error}")
        return upload

    def holds_content(self, collection: Library) -> bool:
        return collection.items.exists()

    def _load(self, library: Library, receive: Receiver) -> Upload:
        unreadable: list[Note] = []
        try:
            upload = receive(library, unreadable)
        except OSError as error:
            raise CommandError(f"The files could not be stored: {error}") from error
        upload.notes = [vars(note) for note in unreadable]
        upload.save(update_fields=["notes"])
        try:
            job = jobs.IMPORT.run_here(upload)
        except KeyboardInterrupt:
            uploads.discard(upload)
            raise
        if job.state != Job.State.DONE:
            raise CommandError(printable(job.error) or "The import was cancelled.")
        upload.refresh_from_db()
        for note in upload.report:
            self.print_line(note)
        return upload

    def _summarise(self, library: Library, upload: Upload) -> None:
        self.stdout.write(f"{upload.kind.capitalize()}s: {upload.outcome}.")
        if missing := what_is_missing(library):
            self.stdout.write(f"{missing} {library.encoder_failure}".strip())
        counts = browse.item_counts(library)
        clusters = counted(len(browse.cluster_sizes(library)), "cluster")
        self.print_summary(library, f"{counts} in {clusters}")


def opened(files: Iterable[tuple[str, Path]], unreadable: list[Note]) -> Iterator[tuple[str, Path, IO[bytes]]]:
    for name, path in files:
        try:
            content = path.open("rb")
        except OSError as error:
            unreadable.append(Note("skipped", name, f"it could not be opened ({error.strerror})"))
            continue
        with content:
            yield name, path, content
