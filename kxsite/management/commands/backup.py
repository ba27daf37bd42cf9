import signal
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError
from django.template.defaultfilters import filesizeformat

from kxsite.backup import BackupError
from kxsite.backup.create import back_up


class Command(BaseCommand):
    help = "Writes the whole site, as it is at one moment, to a zip file. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="an earlier backup of this name is replaced")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no partial file is left
        try:
            back_up(file)
        except (BackupError, DatabaseError, OSError) as error:
            raise CommandError(f"No backup was written. {error}") from error
        self.stdout.write(f"Backed up {settings.DATA_DIR} to {file} ({filesizeformat(file.stat().st_size)}).")
