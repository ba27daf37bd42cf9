import signal
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError
from django.template.defaultfilters import filesizeformat

from kxsite.backup import BackupError
from kxsite.backup.create import check_place
from kxsite.collections.moving.export import export_collection
from kxsite.collections.moving.format import is_export, kinds


class Command(BaseCommand):
    help = "Writes one dataset or library to a zip file, with its originals, settings, curation and history."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=list(kinds()))
        parser.add_argument("slug", help="its name in addresses")
        parser.add_argument("file", type=Path, help="an earlier export of this name is replaced")

    def handle(self, *args: Any, kind: str, slug: str, file: Path, **options: Any) -> None:
        if (collection := kinds()[kind].objects.filter(slug=slug).first()) is None:
            raise CommandError(f"There is no {kind} called {slug!r}.")
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no partial file is left
        try:
            check_place(file)
            if file.exists() and not is_export(file):
                raise BackupError(f"{file} exists and is not a collection that KX exported.")
            export_collection(collection, file)
        except (BackupError, DatabaseError, OSError) as error:
            raise CommandError(f"{slug} was not exported. {error}") from error
        self.stdout.write(f"Exported {slug} to {file} ({filesizeformat(file.stat().st_size)}).")
