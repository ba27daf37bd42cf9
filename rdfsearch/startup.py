"""What happens to datasets when the site starts, and every hour after."""

from datetime import datetime
from pathlib import Path
from typing import Any

from django.db import transaction

from rdfsearch import curating, teaching
from rdfsearch.models import Dataset

DEMO = Path(__file__).parent / "demo" / "animals.ttl"


def rebuild_outdated(**_: Any) -> None:
    from rdfsearch import encoding, live  # numpy and scipy would slow down every command's start

    for dataset in Dataset.objects.all():
        curating.resume_building(dataset)
        if live.needs_building_again(dataset):
            curating.rebuild(dataset)
        elif dataset.build:
            if (meanings := live.live_meanings(dataset)) is None:
                curating.queue_encoding(dataset)
            elif meanings.looks is None:
                encoding.queue_looks(dataset)
            if live.live_repertoire(dataset) is None:
                curating.queue_training(dataset)
            if dataset.reranker and not (dataset.rerankers_folder / dataset.reranker).exists():
                teaching.queue_tuning(dataset)


def tidy(before: datetime, **_: Any) -> None:
    from rdfsearch import tidying

    tidying.tidy(before)


@transaction.atomic
def load_demo(**_: Any) -> None:
    about = "100 well-known animals. Model-written sample data for trying KX, not a reference."
    dataset, is_new = Dataset.objects.get_or_create(
        slug="sample-animals", defaults={"title": "Animals (sample)", "description": about, "is_public": True}
    )
    if is_new:
        with DEMO.open("rb") as content:
            curating.add_sources(dataset, curating.store_files(dataset, [(DEMO.name, content)]))
        curating.queue_build(dataset)
