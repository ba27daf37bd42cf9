"""Filling a collection's cache of pretrained vectors, so that a later or interrupted job encodes only what is missing.

Much work is first sharded among child jobs. They only fill the cache, and their parent does whatever they left.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from kxsite.collections.models import Collection
from kxsite.engine import encoders
from kxsite.engine.encoders.cache import Model
from kxsite.engine.progress import Progress
from kxsite.jobs.runner import Run

Batch = tuple[list[str], np.ndarray]  # keys and their vectors


@dataclass
class EmbeddingTask:
    """One pretrained model's pass over a collection."""

    stage: str
    encoder: Literal["sentences", "pictures"]  # MiniLM, or SigLIP
    batch_size: int
    shard_size: int

    @property
    def model(self) -> Model:
        """Names the vectors in the cache, without loading anything."""
        return encoders.SentenceEncoder if self.encoder == "sentences" else encoders.PictureEncoder

    def load(self, progress: Progress) -> Any:
        """Raises `EncoderUnavailable`."""
        progress(f"Fetching the model for {self.encoder}", 0)
        return (encoders.sentences if self.encoder == "sentences" else encoders.pictures)(download=True)


def vector_cache(collection: Collection) -> encoders.VectorCache:
    return encoders.VectorCache(collection.folder / "vectors")


def fill_cache(
    run: Run,
    collection: Collection,
    task: EmbeddingTask,
    keys: Iterable[str],
    encode: Callable[[Any, list[str]], Batch],
    shard: tuple[str, dict[str, Any]],
    progress: Progress,
    after_batch: Callable[[], None] = lambda: None,
) -> None:
    """`encode` gets the encoder and some of the missing keys. `shard` is the child jobs' kind and arguments."""
    cache = vector_cache(collection)
    if not (missing := cache.missing(task.model, keys)):
        return
    encoder = task.load(progress)
    run.shard(*shard, len(missing) / task.shard_size)
    for start in range(0, len(missing), task.batch_size):
        progress(task.stage, start / len(missing))
        done, vectors = encode(encoder, missing[start : start + task.batch_size])
        if done:
            with run.publishing():  # or a deleted collection's folder would be made again
                cache.put(task.model, done, vectors)
                after_batch()
