"""Which pretrained vectors a dataset's entities get, and when they are made."""

from django.conf import settings

from kxsite.collections.embeddings import EmbeddingTask
from kxsite.engine.encoders.cache import text_key
from rdfsearch import jobs
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.photo_prior import caption
from rdfsearch.engine.ranking.text_score import profile
from rdfsearch.models import Dataset
from rdfsearch.services.builds import EMBEDDINGS

CAPTIONS_PER_MINUTE = 500  # on two cores
MAX_CAPTIONS_UNASKED = 3000

TEXTS, LABELS = "sentences", "looks"  # as the rows of child jobs store them
TASKS = {
    TEXTS: EmbeddingTask("Reading the descriptions", "sentences", batch_size=256, shard_size=2000),
    LABELS: EmbeddingTask("Preparing the names for photo search", "pictures", batch_size=32, shard_size=500),
}
TEXT_OF = {TEXTS: profile, LABELS: caption}  # what each task encodes of an entity


def keys_in_use(index: DatasetIndex) -> set[str]:
    entities = range(index.features.entity_count)
    return {text_key(text_of(index, entity)) for text_of in TEXT_OF.values() for entity in entities}


def minutes_to_prepare_photo_search(dataset: Dataset) -> int:
    """Zero unless the work is waiting for a curator to ask for it."""
    if not settings.PRETRAINED or dataset.entity_count <= MAX_CAPTIONS_UNASKED:
        return 0
    embeddings = EMBEDDINGS.load(dataset)
    return dataset.entity_count // CAPTIONS_PER_MINUTE + 1 if embeddings and embeddings.labels is None else 0


def queue_text_embedding(dataset: Dataset) -> None:
    if settings.PRETRAINED:
        jobs.EMBED_TEXTS.enqueue(dataset)


def queue_label_embedding(dataset: Dataset, is_asked: bool = False) -> None:
    if settings.PRETRAINED:
        jobs.EMBED_LABELS.enqueue(dataset, asked=is_asked)
