"""Which pretrained vectors a dataset's entities get, and when they are made."""

from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings

from kxsite.engine import encoders
from kxsite.engine.encoders.cache import text_key
from kxsite.jobs.queue import enqueue
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.photo_prior import caption
from rdfsearch.engine.ranking.text_score import profile
from rdfsearch.models import Dataset
from rdfsearch.services.builds import live_embeddings

LOOKS_JOB = "rdfsearch.looks"
CAPTIONS_PER_MINUTE = 500  # on two cores
MAX_CAPTIONS_UNASKED = 3000


@dataclass(frozen=True)
class EmbeddingTask:
    """One model's pass over a text for each entity."""

    stage: str
    words: Callable[[DatasetIndex, int], str]
    model: Callable[[], encoders.SentenceEncoder | encoders.PictureEncoder]
    texts_a_batch: int
    texts_a_part: int


EMBEDDING_TASKS = {
    "sentences": EmbeddingTask(
        "Reading the descriptions", profile, lambda: encoders.sentences(download=True), 256, 2000
    ),
    "looks": EmbeddingTask(
        "Learning what the names look like", caption, lambda: encoders.pictures(download=True), 32, 500
    ),
}


def keys_in_use(index: DatasetIndex) -> set[str]:
    entities = range(index.features.entity_count)
    return {text_key(study.words(index, entity)) for study in EMBEDDING_TASKS.values() for entity in entities}


def minutes_to_prepare_photo_search(dataset: Dataset) -> int:
    """Zero unless the work is waiting for a curator to ask for it."""
    embeddings = (
        live_embeddings(dataset) if settings.PRETRAINED and dataset.entity_count > MAX_CAPTIONS_UNASKED else None
    )
    return dataset.entity_count // CAPTIONS_PER_MINUTE + 1 if embeddings and embeddings.labels is None else 0


def queue_label_embedding(dataset: Dataset, is_asked: bool = False) -> None:
    if settings.PRETRAINED:
        title = f"Learn the looks of {dataset.title}"[:200]
        enqueue(LOOKS_JOB, dataset.job_subject, title, {"dataset": dataset.pk, "asked": is_asked})


def vector_cache(dataset: Dataset) -> encoders.VectorCache:
    return encoders.VectorCache(dataset.folder / "vectors")
