"""The jobs that give a dataset's entities their pretrained vectors."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np
from django.conf import settings

from kxsite.collections.embeddings import Batch, fill_cache, vector_cache
from kxsite.engine.encoders import EncoderUnavailable
from kxsite.engine.encoders.cache import text_key
from kxsite.engine.progress import Progress
from kxsite.jobs.runner import JobError, Run
from rdfsearch import jobs
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.text_score import EntityEmbeddings
from rdfsearch.models import Dataset
from rdfsearch.services import embeddings
from rdfsearch.services.builds import EMBEDDINGS, INDEX
from rdfsearch.services.embeddings import LABELS, TASKS, TEXT_OF, TEXTS
from rdfsearch.services.transfer import queue_tuning_if_due
from rdfsearch.tasks.preemption import SupersededError, preemptible_progress, requeued_if_superseded


def embed_texts(run: Run, dataset: Dataset) -> None:
    """Sentence vectors, for a search by words."""
    if settings.PRETRAINED and (index := INDEX.load(dataset)):
        with (
            requeued_if_superseded(lambda: embeddings.queue_text_embedding(dataset)),
            _failing_without_model("words are matched only as they are written"),
        ):
            _embed_texts(run, dataset, index)
    queue_tuning_if_due(dataset)  # whether the GRU gains depends on the ranking that it starts from


def embed_labels(run: Run, dataset: Dataset) -> None:
    """Vectors of the entities' names, to compare with a photo. Much work waits for a curator to ask for it."""
    index, is_asked = INDEX.load(dataset), run.arguments.get("asked", False)
    stored = EMBEDDINGS.load(dataset) if index else None
    if not settings.PRETRAINED or index is None or stored is None or stored.labels is not None:
        return
    with (
        requeued_if_superseded(lambda: embeddings.queue_label_embedding(dataset, is_asked)),
        _failing_without_model("photos are not recognised"),
    ):
        progress = preemptible_progress(run, dataset)
        texts = _texts(run, index, LABELS, progress)
        missing = vector_cache(dataset).missing(TASKS[LABELS].model, map(text_key, texts))
        if is_asked or len(missing) <= embeddings.MAX_CAPTIONS_UNASKED:
            EMBEDDINGS.publish(run, dataset, replace(stored, labels=_vectors(run, dataset, LABELS, texts, progress)))


def embed_shard(run: Run, dataset: Dataset) -> None:
    if (index := INDEX.load(dataset)) is None or dataset.build != run.arguments["build"]:
        return
    name, progress = run.arguments["study"], preemptible_progress(run, dataset)
    with suppress(SupersededError, EncoderUnavailable):  # the parent meets them too
        _vectors(run, dataset, name, _texts(run, index, name, progress), progress)


def _embed_texts(run: Run, dataset: Dataset, index: DatasetIndex) -> None:
    if EMBEDDINGS.load(dataset) is None:
        progress = preemptible_progress(run, dataset)
        TASKS[TEXTS].load(progress)  # if it cannot be had, the texts are not worth writing
        vectors = _vectors(run, dataset, TEXTS, _texts(run, index, TEXTS, progress), progress)
        EMBEDDINGS.publish(run, dataset, EntityEmbeddings(vectors))
    if not (run.in_foreground and run.arguments.get("caller_continues")):
        embeddings.queue_label_embedding(dataset)


@contextmanager
def _failing_without_model(consequence: str) -> Iterator[None]:
    try:
        yield
    except EncoderUnavailable as error:
        raise JobError(f"{error}. Until it can be, {consequence}.") from error


def _texts(run: Run, index: DatasetIndex, name: str, progress: Progress) -> list[str]:
    texts = []
    for entity in filter(run.in_shard, range(index.features.entity_count)):
        progress(TASKS[name].stage, 0)
        texts.append(TEXT_OF[name](index, entity))
    return texts


def _vectors(run: Run, dataset: Dataset, name: str, texts: list[str], progress: Progress) -> np.ndarray:
    keys = [text_key(text) for text in texts]
    by_key = dict(zip(keys, texts, strict=True))

    def encode(encoder: Any, batch: list[str]) -> Batch:
        return batch, encoder.texts([by_key[key] for key in batch])

    by_length = sorted(by_key, key=lambda key: len(by_key[key]))  # a batch is padded to its longest
    shard = jobs.EMBED_SHARD.name, jobs.EMBED_SHARD.arguments(dataset, build=dataset.build, study=name)
    fill_cache(run, dataset, TASKS[name], by_length, encode, shard, progress)
    return vector_cache(dataset).get(TASKS[name].model, keys)
