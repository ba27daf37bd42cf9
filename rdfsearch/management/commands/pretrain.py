from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from rdfsearch import jobs
from rdfsearch.management.base import imported, see_through


class Command(BaseCommand):
    help = "Pre-trains word vectors, attention and a CNN on a dataset, for its own GRU or any other dataset's."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the dataset")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        see_through(jobs.PRETRAIN.enqueue(imported(slug)[0]))
        self.stdout.write(f"{slug}: pre-trained. Another dataset can use the model with fine_tune --source {slug}.")
