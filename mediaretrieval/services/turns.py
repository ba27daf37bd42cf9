"""Writing a library's rows in batches, each in a turn of its own."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from kxsite.collections.turns import Turns

__all__ = ["BATCH_SIZE", "Turns", "batches"]

T = TypeVar("T")

BATCH_SIZE = 250


def batches(things: Iterable[T], size: int | None = None) -> Iterator[list[T]]:
    rest = iter(things)
    while batch := list(islice(rest, size or BATCH_SIZE)):
        yield batch
