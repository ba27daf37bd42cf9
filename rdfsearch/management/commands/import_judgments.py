from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from kxsite.collections.commands import CollectionCommand
from kxsite.text import printable
from rdfsearch import jobs
from rdfsearch.management.base import imported, see_through, tuning_outcome
from rdfsearch.models import Dataset
from rdfsearch.services.judgment_import import UnusableTablesError, take_tables


class Command(CollectionCommand[Dataset]):
    help = "Accepts a dataset's judgments from tables of query, entity and verdict, and learns from them."
    model = Dataset

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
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
            self.print_line(note)
        if not upload.accepted:
            raise CommandError("No judgment could be used.")
        self.stdout.write(f"{slug}: {upload.accepted:,} judgments accepted.")
        if due := jobs.FINE_TUNE.jobs(dataset).active().first():
            see_through(due)
        self.stdout.write(tuning_outcome(dataset))
