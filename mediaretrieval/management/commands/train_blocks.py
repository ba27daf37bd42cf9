from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from mediaretrieval.engine.baps.segmenter import assemble, choose
from mediaretrieval.engine.baps.training.corpus import CorpusError, read_corpus
from mediaretrieval.engine.baps.training.metrics import score_by_type


class Command(BaseCommand):
    help = "Trains the classifier that tells a page's content from its noise, and prints its cross-validated scores."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", type=Path, help="a tar of NAME.html files and their truth.json")
        parser.add_argument("weights", type=Path, help="the .npz file to write")

    def handle(self, *args: Any, corpus: Path, weights: Path, **options: Any) -> None:
        from mediaretrieval.engine.baps.training.rounds import prepare, train

        if weights.is_dir() or not weights.parent.is_dir():
            raise CommandError(f"{weights} must name a file in a folder that exists.")
        try:
            examples = prepare(read_corpus(corpus))
            classifier, unseen = train(examples)
            classifier.save(weights)
        except (CorpusError, OSError) as error:
            raise CommandError(error) from error
        extracted = [
            assemble(example.layout.outline, choose(example.layout, probabilities.copy).tolist()).text
            for example, probabilities in zip(examples, unseen, strict=True)
        ]
        for page_type, score in score_by_type([example.page for example in examples], extracted).items():
            self.stdout.write(f"{page_type:14} {score}")
