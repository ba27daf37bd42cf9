import signal
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from kxsite.backup import BackupError
from kxsite.backup.restore import restore


class Command(BaseCommand):
    help = "Verifies a backup and restores it into an empty site, on SQLite or PostgreSQL."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="as written by `kxsite backup`")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the site is left as it was
        try:
            manifest = restore(file)
        except (BackupError, DatabaseError, OSError) as error:
            raise CommandError(f"{file} was not restored, and nothing was changed. {error}") from error
        self.stdout.write(f"Restored the backup of {manifest.made_at} into {settings.DATA_DIR}.")
        self.stdout.write("Start the site with `kxsite serve`.")
