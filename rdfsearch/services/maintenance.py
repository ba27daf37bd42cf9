"""What happens to datasets when the site starts, and every hour after."""

from datetime import datetime
from pathlib import Path
from typing import Any

from django.db import transaction

from rdfsearch.models import Dataset
from rdfsearch.services import datasets, sources, transfer

DEMO = Path(__file__).parents[1] / "demo" / "animals.ttl"


def rebuild_outdated(**_: Any) -> None:
    from rdfsearch.services import builds, embeddings

    for dataset in Dataset.objects.all():
        datasets.resume_building(dataset)
        if builds.needs_building_again(dataset):
            datasets.rebuild(dataset)
        elif dataset.build:
            if (stored := builds.live_embeddings(dataset)) is None:
                datasets.queue_encoding(dataset)
            elif stored.labels is None:
                embeddings.queue_label_embedding(dataset)
            if builds.live_model_set(dataset) is None:
                datasets.queue_training(dataset)
            if dataset.reranker and not (dataset.rerankers_folder / dataset.reranker).exists():
                transfer.queue_tuning(dataset)


def tidy(before: datetime, **_: Any) -> None:
    from rdfsearch.services import cleanup

    cleanup.tidy(before)


@transaction.atomic
def load_demo(**_: Any) -> None:
    about = "100 well-known animals. Model-written sample data for trying KX, not a reference."
    dataset, is_new = Dataset.objects.get_or_create(
        slug="sample-animals", defaults={"title": "Animals (sample)", "description": about, "is_public": True}
    )
    if is_new:
        with DEMO.open("rb") as content:
            sources.add_sources(dataset, sources.store_files(dataset, [(DEMO.name, content)]))
        datasets.queue_build(dataset)
