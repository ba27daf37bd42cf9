"""Which pretrained vectors a dataset's entities get, and when they are made."""

import numpy as np
from django.conf import settings

from kxsite.collections.embeddings import EmbeddingTask
from kxsite.engine.encoders.cache import text_key
from rdfsearch import jobs
from rdfsearch.engine.graph.pictures import key_of_picture
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.photo_prior import caption
from rdfsearch.engine.ranking.text_score import profile
from rdfsearch.models import Dataset
from rdfsearch.services.builds import EMBEDDINGS, INDEX
from rdfsearch.services.pictures import PictureCopy, copies_of

CAPTIONS_PER_MINUTE = 2000  # on two cores
MAX_CAPTIONS_UNASKED = 3000
CAPTIONS_PER_PICTURE = 3  # that take as long to encode
PICTURES_PER_ENTITY = 6

TEXTS, LABELS, PICTURES = "sentences", "looks", "pictures"  # as the rows of child jobs store them
TASKS = {
    TEXTS: EmbeddingTask("Reading the descriptions", "sentences", batch_size=256, shard_size=2000),
    LABELS: EmbeddingTask("Preparing the names for photo search", "pictures", batch_size=32, shard_size=500),
    PICTURES: EmbeddingTask("Preparing the pictures for photo search", "pictures", batch_size=16, shard_size=150),
}
TEXT_OF = {TEXTS: profile, LABELS: caption}  # what each task encodes of an entity


def keys_in_use(index: DatasetIndex) -> set[str]:
    entities = range(index.features.entity_count)
    texts = {text_key(text_of(index, entity)) for text_of in TEXT_OF.values() for entity in entities}
    return texts | {key_of_picture(index.graph.terms[term]) for term in index.depictions.shown.tolist()}


def own_pictures(dataset: Dataset, index: DatasetIndex) -> list[tuple[int, PictureCopy]]:
    """The first few of each entity's that can be shown."""
    pictured = np.flatnonzero(np.isin(index.scope.entities, index.depictions.owners)).tolist()
    copies = ((entity, copies_of(dataset, index, index.node(entity))) for entity in pictured)
    return [(entity, copy) for entity, own in copies for copy in list(own.values())[:PICTURES_PER_ENTITY]]


def minutes_to_prepare_photo_search(dataset: Dataset) -> int:
    """Zero unless the work is waiting for a curator to ask for it."""
    embeddings, index = EMBEDDINGS.load(dataset) if settings.PRETRAINED else None, INDEX.load(dataset)
    if not (embeddings and index) or embeddings.labels is not None:
        return 0
    work = dataset.entity_count + CAPTIONS_PER_PICTURE * len(own_pictures(dataset, index))
    return work // CAPTIONS_PER_MINUTE + 1 if work > MAX_CAPTIONS_UNASKED else 0


def queue_text_embedding(dataset: Dataset) -> None:
    if settings.PRETRAINED:
        jobs.EMBED_TEXTS.enqueue(dataset)


def queue_label_embedding(dataset: Dataset, is_asked: bool = False) -> None:
    if settings.PRETRAINED:
        jobs.EMBED_LABELS.enqueue(dataset, asked=is_asked)
