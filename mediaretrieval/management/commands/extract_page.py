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
        parser.add_argument("--as-published", action="store_true", help="keep every block that the paper's walk finds")

    def handle(self, *args: Any, files: list[str], as_published: bool, **options: Any) -> None:
        unread = []
        for file in files:
            try:
                page = segment(Path(file).read_bytes(), as_published=as_published)
            except OSError as error:
                unread.append(f"{file} could not be read: {error.strerror}.")
                continue
            found = {name: getattr(page, name) for name in ("title", "author", "date", "text", "problem")}
            self.stdout.write(json.dumps({"file": file} | found))
        if unread:
            raise CommandError("\n".join(unread))
