"""The long job that gives items their pretrained vectors. Each batch is cached, so an interrupted job resumes."""

import time
from collections.abc import Callable, Iterator

import numpy as np
from django.conf import settings

from kxsite import encoders
from kxsite.encoders.cache import Model, text_key
from kxsite.files.pictures import PictureError, decode
from kxsite.files.query_photos import ENCODED_SIDE
from kxsite.jobs.running import Run
from mediaretrieval import curating, storage
from mediaretrieval.models import Item, Library
from mediaretrieval.snapshot import shown_entries, vector_cache

SENTENCES_A_BATCH = 256
PICTURES_A_BATCH = 8
PUBLISH_SECONDS = 120

Batch = tuple[list[str], np.ndarray]  # keys and their vectors


def encode(run: Run, library: Library) -> None:
    """A model that cannot be had fails nothing: the library works without it, and its pages say so."""
    if not settings.PRETRAINED:
        return
    failures = []
    for stage in (_encode_sentences, _encode_pictures):
        try:
            stage(run, library)
        except encoders.EncoderUnavailable as error:
            failures.append(f"{error}.")
    with run.publishing():
        Library.objects.filter(pk=library.pk).update(encoder_failure=" ".join(failures))
        if failures:
            curating.queue_clustering(library)  # it may have been waiting for these vectors


def _encode_sentences(run: Run, library: Library) -> None:
    entries, _ = shown_entries(library)
    texts = {text_key(text): text for entry in entries for text in [entry.text, *entry.passages] if text}
    if keys := vector_cache(library).missing(encoders.SentenceEncoder, texts):
        run.progress("Fetching the model for sentences", 0)
        model = encoders.sentences(download=True)

        def vectors(batch: list[str]) -> Batch:
            return batch, model.texts([texts[key] for key in batch])

        _fill(run, library, model, _batches(run, "Reading the texts", keys, SENTENCES_A_BATCH, vectors))


def _encode_pictures(run: Run, library: Library) -> None:
    digests = library.items.shown().filter(kind=Item.Kind.IMAGE).values_list("digest", flat=True)
    if keys := vector_cache(library).missing(encoders.PictureEncoder, digests):
        run.progress("Fetching the model for pictures", 0)
        model = encoders.pictures(download=True)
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

        _fill(run, library, model, _batches(run, "Looking at the pictures", keys, PICTURES_A_BATCH, vectors))
        if faults:
            raise encoders.EncoderUnavailable(f"{len(faults):,} of the originals can no longer be read: {faults[0]}")


def _batches(
    run: Run, stage: str, keys: list[str], size: int, encoded: Callable[[list[str]], Batch]
) -> Iterator[Batch]:
    for start in range(0, len(keys), size):
        run.progress(stage, start / len(keys))
        yield encoded(keys[start : start + size])


def _fill(run: Run, library: Library, model: Model, batches: Iterator[Batch]) -> None:
    """Cache the vectors, and let searches have them every so often and at the end."""
    published_at = time.monotonic()
    for keys, vectors in batches:
        with run.publishing():  # or a deleted library's folder would be made again
            vector_cache(library).put(model, keys, vectors)
            if keys:
                curating.revise(library)
            if time.monotonic() > published_at + PUBLISH_SECONDS:
                curating.queue_indexing(library)
                published_at = time.monotonic()
    curating.queue_indexing(library)
