from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from kxsite.collections.commands import CollectionCommand
from kxsite.engine.formats import markdown
from kxsite.engine.formats.table_reader import TableError
from kxsite.text import printable
from mediaretrieval.engine.evaluation.judgments import read_judgments
from mediaretrieval.engine.evaluation.metrics import adjusted_rand_index
from mediaretrieval.engine.evaluation.trials import Outcome, RetrievalTrial, run_alone
from mediaretrieval.models import Library
from mediaretrieval.services.snapshot import Snapshot

Judged = dict[str, set[int]]
HEADINGS = ["Method", "Precision", "Recall", "Accuracy", "MRR", "Clusters", "ARI", "Clustering", "A query", "Memory"]


class Command(CollectionCommand[Library]):
    help = "Compares the published method, the default and BM25 on a library with judged queries. Changes nothing."
    model = Library

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("judgments", type=Path, help="a table with a row for each relevant pair of query and file")
        parser.add_argument("--top", type=int, default=10, help="how many results each query gets (default: 10)")
        parser.add_argument("--categories", type=Path, help="a table of file and category, to judge the clusters by")

    def handle(self, *args: Any, slug: str, judgments: Path, top: int, categories: Path | None, **options: Any) -> None:
        if top < 1:
            raise CommandError("--top must be at least 1.")
        library = self.find(slug)
        snapshot = Snapshot.of(library)
        relevant = self._read(judgments, "query", snapshot)
        truth = self._read(categories, "category", snapshot) if categories else {}
        if sum(map(len, truth.values())) > len(set().union(*truth.values())):
            raise CommandError(f"{categories} puts a file in more than one category.")
        self.stdout.write(
            f"{len(snapshot.documents):,} items, {len(relevant):,} queries, top {top}; times are of CPU\n\n"
        )
        trials = _trials(snapshot, library.threshold).items()
        rows = [[name, *_cells(run_alone(trial, relevant, top), truth)] for name, trial in trials]
        self.stdout.write(markdown.table([HEADINGS, *rows]))

    def _read(self, path: Path, key: str, snapshot: Snapshot) -> Judged:
        try:
            judgments = read_judgments(path.name, path.read_bytes(), key, snapshot.documents)
        except (OSError, TableError) as error:
            raise CommandError(f"{path} cannot be used: {getattr(error, 'strerror', error)}.") from error
        for note in judgments.notes:
            self.stderr.write(printable(str(note)))
        return judgments.items


def _trials(snapshot: Snapshot, threshold: float) -> dict[str, RetrievalTrial]:
    trials = {
        "BM25": RetrievalTrial("keywords", threshold, snapshot.documents),
        "published": RetrievalTrial("published", threshold, snapshot.documents),
        "default, WordNet alone": RetrievalTrial("default", threshold, snapshot.documents),
    }
    if snapshot.vector_count:
        trials["default"] = RetrievalTrial("default", threshold, snapshot.documents, *snapshot.vectors)
    return trials


def _cells(outcome: Outcome, truth: Judged) -> list[str]:
    return [
        *(f"{measure:.3f}" for measure in outcome.quality),
        f"{len(set(outcome.homes.values())):,}" if outcome.homes else "",
        f"{adjusted_rand_index(outcome.homes, truth):.3f}" if outcome.homes and truth else "",
        f"{outcome.clustering_seconds:.2f} s" if outcome.homes else "",
        f"{outcome.query_seconds * 1000:.1f} ms",
        f"{outcome.memory / 2**20:,.0f} MiB",
    ]
