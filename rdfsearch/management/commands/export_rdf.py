import sys
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from rdfsearch.live import live_catalogue
from rdfsearch.models import Dataset
from rdfsearch.sources import Reading


class Command(BaseCommand):
    help = "Writes a dataset's graph to standard output as N-Triples."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        if (dataset := Dataset.objects.filter(slug=slug).first()) is None:
            raise CommandError(f"There is no dataset called {slug!r}.")
        catalogue = live_catalogue(dataset) if dataset.build_revision == dataset.revision else None
        graph = catalogue.graph if catalogue else Reading.of(dataset).graph()
        # N-Triples is UTF-8 with bare line feeds, whatever the terminal uses.
        with suppress(BrokenPipeError):
            sys.stdout.buffer.writelines(chunk.encode() for chunk in graph.ntriples())
            sys.stdout.buffer.flush()
