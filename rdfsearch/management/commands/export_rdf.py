from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from kxsite.collections.commands import CollectionCommand
from kxsite.collections.exports import add_format_option, to_standard_output
from rdfsearch.models import Dataset
from rdfsearch.services.exports import FORMATS, NotBuiltError, export_dataset


class Command(CollectionCommand[Dataset]):
    help = "Writes a dataset, with its curators' edits, to standard output."
    model = Dataset

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_format_option(parser, default="nt", formats=FORMATS)

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        dataset = self.find(slug)
        try:
            to_standard_output(export_dataset(dataset, options["format"]))
        except NotBuiltError as error:
            raise CommandError(str(error)) from error
