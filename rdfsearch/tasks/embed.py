"""The jobs that give entities pretrained vectors. They are cached, so a later build encodes only what changed.

Much work is first shared out among child jobs. They only fill the cache, and their parent does whatever they left.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np
from django.conf import settings

from kxsite.engine import builds, encoders
from kxsite.engine.encoders.cache import text_key
from kxsite.engine.progress import Progress
from kxsite.jobs.runner import JobError, Run
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.text_score import EntityEmbeddings
from rdfsearch.models import Dataset
from rdfsearch.services import datasets
from rdfsearch.services.builds import live_embeddings, live_index
from rdfsearch.services.embeddings import EMBEDDING_TASKS, MAX_CAPTIONS_UNASKED, queue_label_embedding, vector_cache
from rdfsearch.tasks.preemption import SupersededError, preemptible_progress

PART_JOB = "rdfsearch.encode_part"


def embed_texts(run: Run, dataset: Dataset) -> None:
    """Sentence vectors, for a search by words."""
    if not settings.PRETRAINED or (index := live_index(dataset)) is None:
        return
    with _stage(dataset, datasets.queue_encoding, "words are matched only as they are written"):
        if live_embeddings(dataset) is None:
            progress = preemptible_progress(run, dataset)
            progress("Fetching the model for sentences", 0)
            EMBEDDING_TASKS["sentences"].model()  # if it cannot be had, the texts are not worth writing
            texts = _texts(run, index, "sentences", progress)
            _publish(run, dataset, EntityEmbeddings(_vectors(run, dataset, "sentences", texts, progress)))
        if not (run.in_foreground and run.arguments.get("caller_continues")):
            queue_label_embedding(dataset)


def embed_labels(run: Run, dataset: Dataset) -> None:
    """Vectors of the entities' names, to compare with a photo. Much work waits for a curator to ask for it."""
    index, is_asked = live_index(dataset), run.arguments.get("asked", False)
    embeddings = live_embeddings(dataset) if index else None
    if not settings.PRETRAINED or index is None or embeddings is None or embeddings.labels is not None:
        return
    with _stage(dataset, lambda dataset: queue_label_embedding(dataset, is_asked), "photos are not recognised"):
        progress = preemptible_progress(run, dataset)
        texts = _texts(run, index, "looks", progress)
        missing = vector_cache(dataset).missing(encoders.PictureEncoder, map(text_key, texts))
        if is_asked or len(missing) <= MAX_CAPTIONS_UNASKED:
            progress("Fetching the model for pictures", 0)
            _publish(run, dataset, replace(embeddings, labels=_vectors(run, dataset, "looks", texts, progress)))


def embed_shard(run: Run, dataset: Dataset) -> None:
    if (index := live_index(dataset)) is None or dataset.build != run.arguments["build"]:
        return
    study, progress = run.arguments["study"], preemptible_progress(run, dataset)
    with suppress(SupersededError, encoders.EncoderUnavailable):  # the parent meets them too
        _vectors(run, dataset, study, _texts(run, index, study, progress), progress)


@contextmanager
def _stage(dataset: Dataset, queue_again: Callable[[Dataset], None], consequence: str) -> Iterator[None]:
    try:
        yield
    except SupersededError:
        queue_again(dataset)
    except encoders.EncoderUnavailable as error:
        raise JobError(f"{error}. Until it can be, {consequence}.") from error
    finally:
        # Saving makes the folder of a dataset that was deleted meanwhile again.
        if not Dataset.objects.filter(key=dataset.key).exists():
            shutil.rmtree(dataset.folder, ignore_errors=True)


def _texts(run: Run, index: DatasetIndex, name: str, progress: Progress) -> list[str]:
    study, texts = EMBEDDING_TASKS[name], []
    for entity in filter(run.in_shard, range(index.features.entity_count)):
        progress(study.stage, 0)
        texts.append(study.words(index, entity))
    return texts


def _vectors(run: Run, dataset: Dataset, name: str, texts: list[str], progress: Progress) -> np.ndarray:
    study, cache, keys = EMBEDDING_TASKS[name], vector_cache(dataset), [text_key(text) for text in texts]
    model, by_key = study.model(), dict(zip(keys, texts, strict=True))
    missing = sorted(cache.missing(model, keys), key=lambda key: len(by_key[key]))  # a batch is padded to its longest
    arguments = {"dataset": dataset.pk, "build": dataset.build, "study": name}
    run.shard(PART_JOB, arguments, len(missing) / study.texts_a_part)
    for start in range(0, len(missing), study.texts_a_batch):
        progress(study.stage, start / len(missing))
        batch = missing[start : start + study.texts_a_batch]
        cache.put(model, batch, model.texts([by_key[key] for key in batch]))
    return cache.get(model, keys)


def _publish(run: Run, dataset: Dataset, embeddings: EntityEmbeddings) -> None:
    """The vectors that these replace stay until their build goes, for a search that has read the row already."""
    name = builds.write(dataset.embeddings_folder, dataset.build_revision, embeddings)
    with run.publishing():
        is_published = Dataset.objects.filter(pk=dataset.pk, build=dataset.build, embeddings=dataset.embeddings).update(
            embeddings=name
        )
    if not is_published:
        shutil.rmtree(dataset.embeddings_folder / name, ignore_errors=True)
