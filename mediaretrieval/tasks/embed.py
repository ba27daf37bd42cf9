"""The long job that gives a library's items their pretrained vectors. Searches get them as they come."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from kxsite.collections.embeddings import Batch, EmbeddingTask, fill_cache
from kxsite.engine.encoders import EncoderUnavailable
from kxsite.engine.formats.images import ENCODED_SIDE, PictureError, decode
from kxsite.jobs.runner import Run
from mediaretrieval import jobs
from mediaretrieval.models import Item, Library
from mediaretrieval.services import libraries, revisions, storage
from mediaretrieval.services.snapshot import Snapshot, texts_of

SENTENCES = EmbeddingTask("Reading the texts", "sentences", batch_size=256, shard_size=2000)
PICTURES = EmbeddingTask("Looking at the pictures", "pictures", batch_size=8, shard_size=100)
INDEX_EVERY = timedelta(minutes=2)


def embed(run: Run, library: Library) -> None:
    """A model that cannot be had fails nothing: the library works without it, and its pages say so."""
    if not settings.PRETRAINED:
        return
    failures = []
    for stage in STAGES.values():
        try:
            stage(run, library)
        except EncoderUnavailable as error:
            failures.append(f"{error}.")
    is_behind = _build_lacks_cached_vectors(library)
    with run.publishing():
        library.row.update(encoder_failure=" ".join(failures))
        if is_behind:
            library.revise()
        libraries.queue_indexing_if_due(library)
        if failures:
            libraries.queue_clustering(library)  # it may have been waiting for these vectors


def embed_shard(run: Run, library: Library) -> None:
    with suppress(EncoderUnavailable):  # the parent meets it too, and reports it once
        STAGES[run.arguments["stage"]](run, library)


def _embed_sentences(run: Run, library: Library) -> None:
    rows = list(texts_of(library))
    texts, owners = {key: text for key, text, _ in rows}, [(key, pk) for key, _, pk in rows]
    _fill(run, library, SENTENCES, owners, lambda encoder, keys: (keys, encoder.texts([texts[key] for key in keys])))


def _embed_pictures(run: Run, library: Library) -> None:
    faults: list[PictureError] = []

    def encode(encoder: Any, digests: list[str]) -> Batch:
        images = {}
        for digest in digests:
            try:
                images[digest] = decode(storage.original_path(library, digest).read_bytes(), ENCODED_SIDE).image
            except FileNotFoundError:
                continue  # deleted since the job began
            except PictureError as error:
                faults.append(error)
        return list(images), encoder.images(list(images.values()))

    shown = library.items.shown().filter(kind=Item.Kind.IMAGE)
    _fill(run, library, PICTURES, shown.values_list("digest", "pk"), encode)
    if faults:
        raise EncoderUnavailable(f"{len(faults):,} of the originals can no longer be read: {faults[0]}")


STAGES = {SENTENCES.encoder: _embed_sentences, PICTURES.encoder: _embed_pictures}


def _fill(
    run: Run,
    library: Library,
    task: EmbeddingTask,
    owners: Iterable[tuple[str, int]],
    encode: Callable[[Any, list[str]], Batch],
) -> None:
    """`owners` pairs each key with an item that wants its vector."""
    items = defaultdict(list)
    for key, pk in owners:
        items[key].append(pk)

    def after_batch(keys: list[str]) -> None:
        revisions.revise(library, [pk for key in keys for pk in items[key]])
        if not jobs.INDEX.jobs(library).filter(created_at__gt=timezone.now() - INDEX_EVERY).exists():
            jobs.INDEX.enqueue(library)

    # Shards go by the key, which is a hash, so they stay the same while items come and go.
    own = [key for key in items if run.in_shard(int(key[:8], 16))]
    shard = jobs.EMBED_SHARD.name, jobs.EMBED_SHARD.arguments(library, stage=task.encoder)
    fill_cache(run, library, task, own, encode, shard, run.progress, after_batch)
    if not run.is_child:
        libraries.queue_indexing_if_due(library)


def _build_lacks_cached_vectors(library: Library) -> bool:
    """A run may have died between filling the cache and raising the revision."""
    now = library.row.first()
    if now is None or now.build_revision < now.revision or not now.awaiting_vectors:
        return False
    return Snapshot.of(now).awaiting_vectors < now.awaiting_vectors
