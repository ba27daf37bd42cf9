"""Filling a collection's cache of pretrained vectors, so that a later or interrupted job encodes only what is missing.

Much work is first sharded among child jobs. They only fill the cache, and their parent does whatever they left.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from kxsite.collections.models import Collection
from kxsite.engine import encoders
from kxsite.engine.encoders.cache import Model
from kxsite.engine.progress import Progress
from kxsite.jobs.runner import Run

Batch = tuple[list[str], np.ndarray]  # keys and their vectors
SAMPLE_SIZE = 8
SAME_WEIGHTS = 0.95  # the mean cosine of two vectors of one input, where one is exact and the other quantized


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
        return (encoders.sentences if self.encoder == "sentences" else encoders.pictures)(in_job=True)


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
    after_batch: Callable[[list[str]], None] = lambda keys: None,
) -> None:
    """`encode` gets the encoder and some of the missing keys. `shard` is the child jobs' kind and arguments."""
    cache = vector_cache(collection)
    if not (missing := cache.missing(task.model, keys)):
        return
    encoder = task.load(progress)
    for other in cache.other_revisions(task.model):
        if _agrees(cache, other, missing, partial(encode, encoder)):
            with run.publishing():
                cache.rename(other, task.model)
                after_batch(missing)
            missing = cache.missing(task.model, missing)
    run.shard(*shard, len(missing) / task.shard_size)
    for start in range(0, len(missing), task.batch_size):
        progress(task.stage, start / len(missing))
        done, vectors = encode(encoder, missing[start : start + task.batch_size])
        if done:
            with run.publishing():  # or a deleted collection's folder would be made again
                cache.put(task.model, done, vectors)
                after_batch(done)


def _agrees(cache: encoders.VectorCache, other: Model, keys: list[str], encode: Callable[[list[str]], Batch]) -> bool:
    """Whether another revision's vectors are those that the present weights give, and need not be remade."""
    held = sorted(set(keys).difference(cache.missing(other, keys)))  # keys are hashes, so the first are a fair sample
    if not held:
        return False
    done, vectors = encode(held[:SAMPLE_SIZE])
    return bool(done) and bool((cache.get(other, done) * vectors).sum(axis=1).mean() >= SAME_WEIGHTS)
