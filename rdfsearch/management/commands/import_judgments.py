from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from rdfsearch import jobs
from rdfsearch.management.base import imported, printable, see_through, tuning_outcome
from rdfsearch.services.judgment_import import UnusableTablesError, take_tables


class Command(BaseCommand):
    help = "Accepts a dataset's judgments from tables of query, entity and verdict, and learns from them."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the dataset")
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="file", help="judgments and, if they number their queries, those too"
        )

    def handle(self, *args: Any, slug: str, paths: list[Path], **options: Any) -> None:
        dataset, index = imported(slug)
        try:
            upload = take_tables(dataset, index, [(path.name, path.read_bytes()) for path in paths])
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}") from error
        except UnusableTablesError as error:
            raise CommandError(printable(str(error))) from error
        for note in upload.notes:
            self.stdout.write(printable(str(note)))
        if not upload.accepted:
            raise CommandError("No judgment could be used.")
        self.stdout.write(f"{slug}: {upload.accepted:,} judgments accepted.")
        if due := jobs.FINE_TUNE.jobs(dataset).active().first():
            see_through(due)
        self.stdout.write(tuning_outcome(dataset))
