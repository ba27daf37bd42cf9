"""Splitting rows into batches, so that each write is short and each query has few parameters."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

BATCH_SIZE = 250


def batches(things: Iterable[T], size: int | None = None) -> Iterator[list[T]]:
    rest = iter(things)
    while batch := list(islice(rest, size or BATCH_SIZE)):
        yield batch
