from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from kxsite.collections.exports import add_format_option, to_standard_output
from rdfsearch.models import Dataset
from rdfsearch.services.exports import NotBuiltError, export_dataset


class Command(BaseCommand):
    help = "Writes a dataset, with its curators' edits, to standard output."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        add_format_option(parser, default="nt")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        if (dataset := Dataset.objects.filter(slug=slug).first()) is None:
            raise CommandError(f"There is no dataset called {slug!r}.")
        try:
            to_standard_output(export_dataset(dataset, options["format"]))
        except NotBuiltError as error:
            raise CommandError(str(error)) from error
