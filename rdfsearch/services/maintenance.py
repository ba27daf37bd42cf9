"""What happens to datasets when the site starts, and every hour after. See `AppMaintenance`."""

import io
from datetime import datetime
from pathlib import Path

from django.db import transaction

from kxsite.engine.orphans import is_older, orphans_in, remove_older
from kxsite.jobs.models import Job
from rdfsearch import jobs
from rdfsearch.demo import drawings
from rdfsearch.models import Dataset
from rdfsearch.services import datasets, embeddings, pictures, sources
from rdfsearch.services.builds import EMBEDDINGS, INDEX, LESSONS, MODEL_SET, PRETRAINED, RERANKER, STAGES

DEMO = Path(__file__).parents[1] / "demo" / "animals.ttl"
DEMO_QUESTIONS = DEMO.with_name("questions.ttl")


@transaction.atomic
def load_demo() -> None:
    about = "100 well-known animals. Model-written sample data for trying KX, not a reference."
    dataset, is_new = Dataset.objects.get_or_create(
        slug="sample-animals", defaults={"title": "Animals (sample)", "description": about, "is_public": True}
    )
    if not is_new:
        return
    files = [(path.name, io.BytesIO(path.read_bytes())) for path in (DEMO, DEMO_QUESTIONS)]
    if zipped := drawings.zipped_drawings():
        files.append(("drawings.zip", zipped))
        dataset.description += f" Drawings by {drawings.CREDIT}, {drawings.LICENCE}."
        dataset.save(update_fields=["description"])
    sources.add_sources(dataset, sources.store_files(dataset, files))
    datasets.queue_build(dataset)


def catch_up(dataset: Dataset) -> None:
    _resume_building(dataset)
    if INDEX.is_outdated(dataset):
        datasets.rebuild(dataset)
    elif dataset.build:
        if (stored := EMBEDDINGS.load(dataset)) is None or stored.has_stale_texts:
            embeddings.queue_text_embedding(dataset)
        elif not stored.is_complete:
            embeddings.queue_label_embedding(dataset)
        if MODEL_SET.load(dataset) is None:
            jobs.TRAIN.enqueue(dataset)
        if LESSONS.is_lost(dataset) or RERANKER.is_lost(dataset):
            jobs.FINE_TUNE.enqueue(dataset)


def remove_orphans(dataset: Dataset, before: datetime) -> None:
    INDEX.remove_orphans(dataset, before)
    PRETRAINED.remove_orphans(dataset, before)
    for slot in STAGES if dataset.build else []:
        slot.remove_orphans(dataset, before)
    _remove_originals(dataset, before)
    remove_older(dataset.folder.glob("pictures/*.part"), before)
    if not dataset.is_build_behind() and not INDEX.is_outdated(dataset):
        remove_older(pictures.unused_renditions(dataset, INDEX.load(dataset)), before)


def vector_keys(dataset: Dataset) -> set[str] | None:
    if dataset.build_revision != dataset.revision:
        return None
    index = INDEX.load(dataset)
    if index is None:
        return None if dataset.build else set()  # an outdated build's successor wants the same vectors
    return embeddings.keys_in_use(index)


def resume(dataset: Dataset, before: datetime) -> None:
    _resume_building(dataset)


def _resume_building(dataset: Dataset) -> None:
    """A build that failed or was cancelled waits for Retry."""
    last = jobs.BUILD.jobs(dataset).order_by("pk").last()
    is_due = dataset.is_build_behind() or dataset.files.unplaced().exists()
    if is_due and (last is None or last.state == Job.State.DONE):
        datasets.queue_build(dataset)


def _remove_originals(dataset: Dataset, before: datetime) -> None:
    def orphans() -> list[Path]:
        return orphans_in(dataset.folder / "originals", set(dataset.files.values_list("digest", flat=True)))

    # An upload's files get their rows together, so while one is recent the others may belong with it.
    if (found := orphans()) and all(is_older(path, before) for path in found):
        with transaction.atomic():
            dataset.lock()
            remove_older(orphans(), before)
