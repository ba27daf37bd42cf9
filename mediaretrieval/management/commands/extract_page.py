import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from mediaretrieval.engine.baps import segment


class Command(BaseCommand):
    help = "Prints the title and main text of saved web pages, as one line of JSON for each."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="file", help="a saved web page")

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        unread = []
        for file in files:
            try:
                page = segment(Path(file).read_bytes())
            except OSError as error:
                unread.append(f"{file} could not be read: {error.strerror}.")
                continue
            self.stdout.write(
                json.dumps({"file": file, "title": page.title, "text": page.text, "problem": page.problem})
            )
        if unread:
            raise CommandError("\n".join(unread))
