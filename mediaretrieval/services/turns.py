"""Writing many rows in short transactions. SQLite has one write lock, and every other writer waits for it."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import TypeVar

from django.db import transaction

from mediaretrieval.models import Library

T = TypeVar("T")

BATCH_SIZE = 250
TURN_SECONDS = 0.25
PAUSE_SECONDS = 0.11  # SQLite keeps no queue: a waiting writer looks every 100 ms, and may miss a shorter gap


def batches(things: Iterable[T], size: int | None = None) -> Iterator[list[T]]:
    rest = iter(things)
    while batch := list(islice(rest, size or BATCH_SIZE)):
        yield batch


class Turns:
    """A series of transactions on one library, with pauses. Inside another transaction it would free no lock."""

    def __init__(self, library: Library, begin: Callable[[], AbstractContextManager] = transaction.atomic) -> None:
        self._library, self._begin = library, begin
        self._held = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        """A transaction that has the library's lock. Read in it whatever must still be true when it writes."""
        if self._held > TURN_SECONDS:
            time.sleep(PAUSE_SECONDS)
            self._held = 0.0
        with self._begin():
            self._library.lock()
            began = time.monotonic()
            yield
        self._held += time.monotonic() - began
