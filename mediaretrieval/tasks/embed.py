"""The long job that gives items their pretrained vectors. Each batch is cached, so an interrupted job resumes.

Much work is first shared out among child jobs. They only fill the cache, and their parent does whatever they left.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta

import numpy as np
from django.conf import settings
from django.utils import timezone

from kxsite.engine import encoders
from kxsite.engine.encoders.cache import Model
from kxsite.engine.formats.images import ENCODED_SIDE, PictureError, decode
from kxsite.jobs.models import Job
from kxsite.jobs.runner import Run
from mediaretrieval.models import Item, Library
from mediaretrieval.services import libraries, storage
from mediaretrieval.services.snapshot import Snapshot, texts_by_key, vector_cache

SENTENCES_PER_BATCH, SENTENCES_PER_PART = 256, 2000
PICTURES_PER_BATCH, PICTURES_PER_PART = 8, 100
PUBLISH_EVERY = timedelta(minutes=2)

Batch = tuple[list[str], np.ndarray]  # keys and their vectors


def embed(run: Run, library: Library) -> None:
    """A model that cannot be had fails nothing: the library works without it, and its pages say so."""
    if not settings.PRETRAINED:
        return
    failures = []
    for stage in STAGES.values():
        try:
            stage(run, library)
        except encoders.EncoderUnavailable as error:
            failures.append(f"{error}.")
    is_behind = _build_lacks_cached_vectors(library)
    with run.publishing():
        Library.objects.filter(pk=library.pk).update(encoder_failure=" ".join(failures))
        if is_behind:
            libraries.revise(library)
        libraries.queue_indexing_if_due(library)
        if failures:
            libraries.queue_clustering(library)  # it may have been waiting for these vectors


def embed_shard(run: Run, library: Library) -> None:
    with suppress(encoders.EncoderUnavailable):  # the parent meets it too, and reports it once
        STAGES[run.arguments["stage"]](run, library)


def _encode_sentences(run: Run, library: Library) -> None:
    texts = texts_by_key(library)
    if keys := _missing(run, library, encoders.SentenceEncoder, texts):
        run.progress("Fetching the model for sentences", 0)
        model = encoders.sentences(download=True)
        _shard(run, library, "sentences", len(keys) / SENTENCES_PER_PART)

        def vectors(batch: list[str]) -> Batch:
            return batch, model.texts([texts[key] for key in batch])

        _fill(run, library, model, "Reading the texts", keys, SENTENCES_PER_BATCH, vectors)


def _encode_pictures(run: Run, library: Library) -> None:
    digests = library.items.shown().filter(kind=Item.Kind.IMAGE).values_list("digest", flat=True)
    if keys := _missing(run, library, encoders.PictureEncoder, digests):
        run.progress("Fetching the model for pictures", 0)
        model = encoders.pictures(download=True)
        _shard(run, library, "pictures", len(keys) / PICTURES_PER_PART)
        faults: list[PictureError] = []  # such as HEIC files, once their reader has been uninstalled

        def vectors(batch: list[str]) -> Batch:
            images = {}
            for digest in batch:
                try:
                    images[digest] = decode(storage.original_path(library, digest).read_bytes(), ENCODED_SIDE).image
                except FileNotFoundError:
                    continue  # deleted since the job began
                except PictureError as error:
                    faults.append(error)
            return list(images), model.images(list(images.values()))

        _fill(run, library, model, "Looking at the pictures", keys, PICTURES_PER_BATCH, vectors)
        if faults:
            raise encoders.EncoderUnavailable(f"{len(faults):,} of the originals can no longer be read: {faults[0]}")


STAGES = {"sentences": _encode_sentences, "pictures": _encode_pictures}


def _missing(run: Run, library: Library, model: Model, keys: Iterable[str]) -> list[str]:
    """Shares go by the key, which is a hash, so they stay the same while items come and go."""
    return vector_cache(library).missing(model, (key for key in keys if run.in_shard(int(key[:8], 16))))


def _shard(run: Run, library: Library, stage: str, parts: float) -> None:
    run.shard(libraries.ENCODE_PART_JOB, {"library": library.pk, "stage": stage}, parts)


def _fill(
    run: Run,
    library: Library,
    model: Model,
    stage: str,
    keys: list[str],
    size: int,
    encoded: Callable[[list[str]], Batch],
) -> None:
    """Cache the vectors, and let searches have them every so often and at the end."""
    indexing = Job.objects.filter(kind=libraries.INDEX_JOB, subject=library.job_subject)
    for start in range(0, len(keys), size):
        run.progress(stage, start / len(keys))
        done, vectors = encoded(keys[start : start + size])
        if not done:
            continue
        with run.publishing():  # or a deleted library's folder would be made again
            vector_cache(library).put(model, done, vectors)
            libraries.revise(library)
            if not indexing.filter(created_at__gt=timezone.now() - PUBLISH_EVERY).exists():
                libraries.queue_indexing(library)
    if not run.is_child:
        libraries.queue_indexing_if_due(library)


def _build_lacks_cached_vectors(library: Library) -> bool:
    """Unbeknown to the revision: a run may have died between filling the cache and raising that."""
    now = Library.objects.filter(pk=library.pk).first()
    if now is None or now.build_revision < now.revision or not now.awaiting_vectors:
        return False
    return Snapshot.of(now).awaiting_vectors < now.awaiting_vectors
