from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from kxsite.collections.exports import add_format_option, to_standard_output
from mediaretrieval.models import Library
from mediaretrieval.services.exports import export_library

DEFAULT_ORIGIN = "http://127.0.0.1:8000"


class Command(BaseCommand):
    help = "Writes what is said of a library's images and pages to standard output."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        add_format_option(parser, default="csv")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        if (library := Library.objects.filter(slug=slug).first()) is None:
            raise CommandError(f"There is no library called {slug!r}.")
        to_standard_output(export_library(library, options["format"], settings.PUBLIC_URL or DEFAULT_ORIGIN))
