from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from kxsite.collections.commands import CollectionCommand
from rdfsearch import jobs
from rdfsearch.management.base import imported, see_through, tuning_outcome
from rdfsearch.models import Dataset
from rdfsearch.services import transfer


class Command(CollectionCommand[Dataset]):
    help = "Learns from a dataset's accepted judgments again, and puts live what gains clearly on held-back searches."
    model = Dataset

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--source", metavar="SLUG", help="from now on, start from this dataset's pre-trained model")

    def handle(self, *args: Any, slug: str, source: str | None, **options: Any) -> None:
        dataset, _ = imported(slug)
        if source:
            if (lender := transfer.source_called(dataset, source)) is None:
                raise CommandError(f"No dataset called {source!r} has a pre-trained model. Run pretrain on it first.")
            transfer.choose_source(dataset, lender)
        see_through(jobs.FINE_TUNE.enqueue(dataset))
        self.stdout.write(tuning_outcome(dataset))
