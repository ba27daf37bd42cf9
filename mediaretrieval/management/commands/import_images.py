from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from kxsite.files.originals import files_under
from kxsite.files.report import Note
from kxsite.jobs.models import Job
from kxsite.jobs.queue import finish_here, run_here
from mediaretrieval import browsing, curating
from mediaretrieval.editing.wording import counted
from mediaretrieval.images.annotation import Annotation
from mediaretrieval.importing import receiving
from mediaretrieval.live import catch_up, what_is_missing
from mediaretrieval.models import Library, Upload


class Command(BaseCommand):
    help = "Adds images to a library, new or existing, and clusters them."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the library's name in addresses")
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="a file, a folder, a .gz or a .zip")
        parser.add_argument(
            "--metadata",
            type=Path,
            action="append",
            default=[],
            metavar="CSV",
            help="a CSV, TSV or XLSX with the columns file, description, tags, credit and licence",
        )
        parser.add_argument("--public", action="store_true", help="publish the library")
        parser.add_argument("--hold-back", action="store_true", help="leave the new images unpublished")

    def handle(self, *args: Any, slug: str, paths: list[Path], metadata: list[Path], **options: Any) -> None:
        _check(slug, paths, metadata)
        title = slug.replace("-", " ").replace("_", " ").capitalize()
        library, is_new = Library.objects.get_or_create(slug=slug, defaults={"title": title})
        try:
            upload = self._load(library, paths, metadata, publish=not options["hold_back"])
        except (CommandError, KeyboardInterrupt):
            if is_new and not library.items.exists():
                curating.delete_library(library)
            raise
        if options["public"]:
            curating.set_public(library, True)
        started = timezone.now()
        catch_up(library)
        finish_here(library.job_subject)
        self._summarise(Library.objects.get(pk=library.pk), upload)
        for job in Job.objects.filter(subject=library.job_subject, state=Job.State.FAILED, ended_at__gte=started):
            self.stderr.write(f"The images are stored, but “{job}” failed: {job.error}")

    def _load(self, library: Library, paths: list[Path], sheets: list[Path], publish: bool) -> Upload:
        unreadable: list[Note] = []
        try:
            upload = receiving.receive(library, _opened(paths, sheets, unreadable), Annotation(), publish)
        except OSError as error:
            raise CommandError(f"The files could not be stored: {error}") from error
        upload.notes = [vars(note) for note in unreadable]
        upload.save(update_fields=["notes"])
        try:
            job = run_here(curating.IMPORT_JOB, library.job_subject, f"Import {upload}", {"upload": upload.pk})
        except KeyboardInterrupt:
            receiving.discard(upload)
            raise
        if job.state != Job.State.DONE:
            raise CommandError(_printable(job.error) or "The import was cancelled.")
        upload.refresh_from_db()
        for note in upload.report:
            self.stdout.write(_printable(str(note)))
        return upload

    def _summarise(self, library: Library, upload: Upload) -> None:
        self.stdout.write(f"Images: {upload.outcome}.")
        if missing := what_is_missing(library):
            self.stdout.write(f"{missing} {library.encoder_failure}".strip())
        images = counted(browsing.shown(library).count(), "image")
        clusters = counted(len(browsing.cluster_sizes(library)), "cluster")
        access = "public" if library.is_public else "private"
        self.stdout.write(f"{library.slug}: {images} in {clusters}, {access}, at {library.get_absolute_url()}")


def _check(slug: str, paths: list[Path], sheets: list[Path]) -> None:
    try:
        Library._meta.get_field("slug").clean(slug, None)
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    if missing := [str(path) for path in [*paths, *sheets] if not path.exists()]:
        raise CommandError(f"No such file or folder: {', '.join(missing)}")
    if next(files_under(paths), None) is None:
        raise CommandError(f"There are no files in {', '.join(map(str, paths))}.")


def _opened(paths: list[Path], sheets: list[Path], unreadable: list[Note]) -> Iterator[receiving.Sent]:
    named = {sheet.resolve() for sheet in sheets}
    files = list(files_under(paths))
    among_images = {path.resolve() for _, path in files}
    for name, path in [*files, *files_under(sheet for sheet in sheets if sheet.resolve() not in among_images)]:
        try:
            content = path.open("rb")
        except OSError as error:
            unreadable.append(Note("skipped", name, f"it could not be opened ({error.strerror})"))
            continue
        with content:
            yield receiving.Sent(name, content, is_sheet=path.resolve() in named)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text)
