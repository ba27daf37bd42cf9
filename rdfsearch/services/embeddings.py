"""Which pretrained vectors a dataset's entities get, and when they are made."""

from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings

from kxsite.engine import encoders
from kxsite.engine.encoders.cache import text_key
from kxsite.jobs.queue import enqueue
from rdfsearch.engine.index.dataset_index import Catalogue
from rdfsearch.engine.ranking.photo_prior import caption
from rdfsearch.engine.ranking.text_score import profile
from rdfsearch.models import Dataset
from rdfsearch.services.builds import live_meanings

LOOKS_JOB = "rdfsearch.looks"
CAPTIONS_A_MINUTE = 500  # on two cores
MOST_CAPTIONS_UNASKED = 3000


@dataclass(frozen=True)
class Study:
    """One model's pass over a text for each entity."""

    stage: str
    words: Callable[[Catalogue, int], str]
    model: Callable[[], encoders.SentenceEncoder | encoders.PictureEncoder]
    texts_a_batch: int
    texts_a_part: int


STUDIES = {
    "sentences": Study("Reading the descriptions", profile, lambda: encoders.sentences(download=True), 256, 2000),
    "looks": Study("Learning what the names look like", caption, lambda: encoders.pictures(download=True), 32, 500),
}


def keys_in_use(catalogue: Catalogue) -> set[str]:
    entities = range(catalogue.features.entity_count)
    return {text_key(study.words(catalogue, entity)) for study in STUDIES.values() for entity in entities}


def minutes_to_learn_looks(dataset: Dataset) -> int:
    """Zero unless the work is waiting for a curator to ask for it."""
    meanings = live_meanings(dataset) if settings.PRETRAINED and dataset.entity_count > MOST_CAPTIONS_UNASKED else None
    return dataset.entity_count // CAPTIONS_A_MINUTE + 1 if meanings and meanings.looks is None else 0


def queue_looks(dataset: Dataset, is_asked: bool = False) -> None:
    if settings.PRETRAINED:
        title = f"Learn the looks of {dataset.title}"[:200]
        enqueue(LOOKS_JOB, dataset.job_subject, title, {"dataset": dataset.pk, "asked": is_asked})


def vector_cache(dataset: Dataset) -> encoders.VectorCache:
    return encoders.VectorCache(dataset.folder / "vectors")
