from typing import Any

from kxsite.collections.commands import CollectionCommand
from rdfsearch import jobs
from rdfsearch.management.base import imported, see_through
from rdfsearch.models import Dataset


class Command(CollectionCommand[Dataset]):
    help = "Pre-trains word vectors, attention and a CNN on a dataset, for its own GRU or any other dataset's."
    model = Dataset

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        see_through(jobs.PRETRAIN.enqueue(imported(slug)[0]))
        self.stdout.write(f"{slug}: pre-trained. Another dataset can use the model with fine_tune --source {slug}.")
