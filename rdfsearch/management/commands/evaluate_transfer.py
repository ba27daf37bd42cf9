import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from kxsite.collections.commands import CollectionCommand
from rdfsearch.management.base import imported, see_through
from rdfsearch.models import Dataset
from rdfsearch.services.evaluations import queue_transfer_evaluation


class Command(CollectionCommand[Dataset]):
    help = (
        "Tests the GRU, its baselines and its ablation in ten folds, prints the tables and puts them on the model page."
    )
    model = Dataset

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--source", metavar="SLUG", help="pre-train on this one, not on the dataset's chosen source"
        )
        parser.add_argument("--pairs", type=int, help="at most so many for each task, for a quicker run")

    def handle(self, *args: Any, slug: str, source: str | None, pairs: int | None, **options: Any) -> None:
        # These take seconds to import, which --help should not wait for.
        from rdfsearch.engine.transfer.evaluation import tables
        from rdfsearch.engine.transfer.evaluation.report import TransferReport

        if pairs is not None and pairs < 1:
            raise CommandError("--pairs must be at least 1.")
        started = time.monotonic()
        job = queue_transfer_evaluation(imported(slug)[0], imported(source)[0] if source else None, pairs)
        see_through(job)
        outcomes: list[Any] = [trial.result for trial in job.children.order_by("pk")]
        self.stdout.write(tables.text(TransferReport.of(outcomes)))
        self.stdout.write(f"\nWall time {time.monotonic() - started:,.0f} s.")
