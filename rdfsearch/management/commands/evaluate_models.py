import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from kxsite.collections.commands import CollectionCommand
from rdfsearch.management.base import imported
from rdfsearch.models import Dataset, Evaluation
from rdfsearch.services.evaluations import keep


class Command(CollectionCommand[Dataset]):
    help = "Compares a dataset's models on every core, prints the tables and puts them on the model page."
    model = Dataset

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--protocol",
            choices=Evaluation.Protocol.values,
            default="user",
            help="user (the default): descriptions with wrong answers; paper: held-back rows, as published",
        )
        parser.add_argument("--models", nargs="+", type=str.lower, help="only these, and leave the model page as it is")
        parser.add_argument("--repeats", type=int, help="default: 1 for user, 30 holdouts for paper")
        parser.add_argument("--processes", type=int, help="default: one for each core")

    def handle(self, *args: Any, slug: str, protocol: str, models: list[str] | None, **options: Any) -> None:
        # These take seconds to import, which --help should not wait for.
        from rdfsearch.engine.evaluation.protocols import PROTOCOLS, run_in_parallel
        from rdfsearch.engine.evaluation.trials import NothingToTestError
        from rdfsearch.tasks import evaluate

        started, chosen = time.monotonic(), PROTOCOLS[protocol]
        _check(options, models or [], chosen.models)
        dataset, index = imported(slug)
        names = [name for name in chosen.models if not models or name in models]
        try:
            trials = chosen.plan(index.features, names, options["repeats"] or chosen.repeats)
        except NothingToTestError as error:
            raise CommandError(str(error)) from error
        outcomes, cpu_seconds = [], 0.0
        for outcome, seconds in run_in_parallel(
            index.features, trials, index.stubs.tolist(), options["processes"] or -1
        ):
            outcomes.append(outcome)
            cpu_seconds += seconds
            self.stderr.write(f"{len(outcomes)} of {len(trials)} trials done", str)
        report = chosen.report(index.features, outcomes)
        self.stdout.write(chosen.text(report))
        if not models:
            keep(evaluate.written_up(dataset, protocol, report))
        self.stdout.write(
            f"\nWall time {time.monotonic() - started:,.0f} s; the trials' CPU time {cpu_seconds:,.0f} s."
        )


def _check(options: dict[str, Any], wanted: list[str], models: list[str]) -> None:
    for option in ("repeats", "processes"):
        if options[option] is not None and options[option] < 1:
            raise CommandError(f"--{option} must be at least 1.")
    if unknown := [name for name in wanted if name not in models]:
        raise CommandError(f"This protocol has no model called {unknown[0]!r}. It has {', '.join(models)}.")
