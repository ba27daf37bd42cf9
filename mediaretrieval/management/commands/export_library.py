from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from kxsite.collections.commands import CollectionCommand
from kxsite.collections.exports import add_format_option, to_standard_output
from mediaretrieval.models import Library
from mediaretrieval.services.exports import export_library

DEFAULT_ORIGIN = "http://127.0.0.1:8000"


class Command(CollectionCommand[Library]):
    help = "Writes what is said of a library's images and pages to standard output."
    model = Library

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_format_option(parser, default="csv")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        library = self.find(slug)
        to_standard_output(export_library(library, options["format"], settings.PUBLIC_URL or DEFAULT_ORIGIN))
