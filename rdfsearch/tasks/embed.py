"""The jobs that give a dataset's entities their pretrained vectors."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from django.conf import settings

from kxsite.collections.embeddings import Batch, fill_cache, vector_cache
from kxsite.engine.encoders import EncoderUnavailable
from kxsite.engine.encoders.cache import text_key
from kxsite.engine.formats.images import ENCODED_SIDE, decode
from kxsite.engine.progress import Progress
from kxsite.jobs.runner import JobError, Run
from rdfsearch import jobs
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.text_score import EntityEmbeddings
from rdfsearch.models import Dataset
from rdfsearch.services import embeddings
from rdfsearch.services.builds import EMBEDDINGS, INDEX
from rdfsearch.services.embeddings import LABELS, PICTURES, TASKS, TEXT_OF, TEXTS
from rdfsearch.services.pictures import PictureCopy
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
    """Vectors of the entities' names and pictures, to compare with a photo. Much work waits for a curator to ask."""
    index, is_asked = INDEX.load(dataset), run.arguments.get("asked", False)
    stored = EMBEDDINGS.load(dataset) if index else None
    if not settings.PRETRAINED or index is None or stored is None:
        return
    pictures = embeddings.own_pictures(dataset, index)
    has_labels = stored.labels is not None and not stored.has_stale_labels
    if has_labels and stored.pictured is not None and len(stored.pictured) == len(pictures):
        return
    with (
        requeued_if_superseded(lambda: embeddings.queue_label_embedding(dataset, is_asked)),
        _failing_without_model("photos are not recognised"),
    ):
        progress, copies = preemptible_progress(run, dataset), [copy for _, copy in pictures]
        texts, missing = (
            _texts(run, index, LABELS, progress),
            partial(vector_cache(dataset).never_encoded, TASKS[LABELS].model),
        )
        work = len(missing(map(text_key, filter(None, texts))))
        work += embeddings.CAPTIONS_PER_PICTURE * len(missing(copy.key for copy in copies))
        without = EntityEmbeddings(stored.texts, has_stale_texts=stored.has_stale_texts)
        if is_asked or has_labels or work <= embeddings.MAX_CAPTIONS_UNASKED:
            labels, vectors = _vectors(run, dataset, LABELS, texts, progress), _pictures(run, dataset, copies, progress)
            pictured = np.array([entity for entity, _ in pictures], np.int32)
            EMBEDDINGS.publish(run, dataset, replace(without, labels=labels, pictures=vectors, pictured=pictured))
        elif stored.has_stale_labels:
            EMBEDDINGS.publish(run, dataset, without)


def embed_shard(run: Run, dataset: Dataset) -> None:
    if (index := INDEX.load(dataset)) is None or dataset.build != run.arguments["build"]:
        return
    name, progress = run.arguments["study"], preemptible_progress(run, dataset)
    with suppress(SupersededError, EncoderUnavailable):  # the parent meets them too
        if name == PICTURES:
            pictures = embeddings.own_pictures(dataset, index)
            _pictures(run, dataset, [copy for entity, copy in pictures if run.in_shard(entity)], progress)
        else:
            _vectors(run, dataset, name, _texts(run, index, name, progress), progress)


def _embed_texts(run: Run, dataset: Dataset, index: DatasetIndex) -> None:
    if (stored := EMBEDDINGS.load(dataset)) is None or stored.has_stale_texts:
        progress = preemptible_progress(run, dataset)
        TASKS[TEXTS].load(progress)  # if it cannot be had, the texts are not worth writing
        vectors = _vectors(run, dataset, TEXTS, _texts(run, index, TEXTS, progress), progress)
        fresh = replace(stored or EntityEmbeddings(vectors), texts=vectors, has_stale_texts=False)
        if not EMBEDDINGS.publish(run, dataset, fresh):
            raise SupersededError
    if not (run.in_foreground and run.arguments.get("caller_continues")):
        embeddings.queue_label_embedding(dataset)


@contextmanager
def _failing_without_model(consequence: str) -> Iterator[None]:
    try:
        yield
    except EncoderUnavailable as error:
        raise JobError(f"{error}. Until it can be, {consequence}.") from error


def _texts(run: Run, index: DatasetIndex, name: str, progress: Progress) -> list[str]:
    """A stub is never a result, so its text is left empty and its vector is zeros."""
    texts, stubs = [], set(index.stubs.tolist())
    for entity in filter(run.in_shard, range(index.features.entity_count)):
        progress(TASKS[name].stage, 0)
        texts.append("" if entity in stubs else TEXT_OF[name](index, entity))
    return texts


def _vectors(run: Run, dataset: Dataset, name: str, texts: list[str], progress: Progress) -> np.ndarray:
    keys = [text_key(text) for text in texts]
    by_key = {key: text for key, text in zip(keys, texts, strict=True) if text}

    def encode(encoder: Any, batch: list[str]) -> Batch:
        return batch, encoder.texts([by_key[key] for key in batch])

    fill_cache(run, dataset, TASKS[name], by_key, encode, _shard(dataset, name), progress)
    return vector_cache(dataset).get(TASKS[name].model, keys)


def _pictures(run: Run, dataset: Dataset, copies: list[PictureCopy], progress: Progress) -> np.ndarray:
    by_key = {copy.key: copy for copy in copies}

    def encode(encoder: Any, batch: list[str]) -> Batch:
        return batch, encoder.images([decode(by_key[key].large.read_bytes(), ENCODED_SIDE).image for key in batch])

    fill_cache(run, dataset, TASKS[PICTURES], by_key, encode, _shard(dataset, PICTURES), progress)
    return vector_cache(dataset).get(TASKS[PICTURES].model, [copy.key for copy in copies])


def _shard(dataset: Dataset, name: str) -> tuple[str, dict[str, Any]]:
    return jobs.EMBED_SHARD.name, jobs.EMBED_SHARD.arguments(dataset, build=dataset.build, study=name)
