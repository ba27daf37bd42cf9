import signal
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from kxsite.backup import BackupError
from kxsite.collections.commands import check_exist
from kxsite.collections.models import Collection
from kxsite.collections.moving import jobs
from kxsite.collections.moving.cleanup import discard_abandoned
from kxsite.collections.moving.format import read_label
from kxsite.errors import reporting_full_disk
from kxsite.jobs.models import Job
from kxsite.jobs.queue import finish_here
from kxsite.text import printable


class Command(BaseCommand):
    help = "Makes a new dataset or library from an exported one, and waits until it can be searched."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="as written by `kxsite export_collection`, or from a Manage page")
        parser.add_argument("slug", help="its name in addresses, which must be free")
        parser.add_argument("--public", action="store_true", help="publish it")

    @reporting_full_disk()
    def handle(self, *args: Any, file: Path, slug: str, public: bool, **options: Any) -> None:
        check_exist([file])
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no half of a collection is left
        try:
            collection = _import(file, slug, public)
        except (BackupError, OSError) as error:
            raise CommandError(printable(f"{file} was not imported. {error}")) from error
        finish_here(collection.job_subject)
        for job in Job.objects.filter(subject=collection.job_subject, state__in=Job.RETRYABLE_STATES, parent=None):
            self.stderr.write(printable(f"It is stored, but “{job}” did not finish. {job.error}"))
        kind, access = collection._meta.verbose_name, "public" if public else "private"
        self.stdout.write(f"{slug}: {kind} imported, {access}, at {collection.get_absolute_url()}")


def _import(file: Path, slug: str, public: bool) -> Collection:
    label = read_label(file)
    try:
        label.model._meta.get_field("slug").clean(slug, None)
    except ValidationError as error:
        raise BackupError(" ".join(error.messages)) from error
    discard_abandoned(label.model)  # a command that was killed may still hold the slug
    job = jobs.import_here(file, label, slug, public)
    if job.state != Job.State.DONE:
        discard_abandoned(label.model)
        job.delete()  # there is nothing left to retry
        raise BackupError(job.error or jobs.CANCELLED)
    return label.model.objects.get(slug=slug)
