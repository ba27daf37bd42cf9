"""Writing many rows in short transactions. SQLite has one write lock, and every other writer waits for it."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from django.db import transaction

from kxsite.collections.models import Collection

TURN_SECONDS = 0.25
PAUSE_SECONDS = 0.11  # SQLite keeps no queue: a waiting writer looks every 100 ms, and may miss a shorter gap


class Turns:
    """A series of transactions on one collection, with pauses. Inside another transaction it would free no lock."""

    def __init__(
        self, collection: Collection, begin: Callable[[], AbstractContextManager] = transaction.atomic
    ) -> None:
        self._collection, self._begin = collection, begin
        self._held = self._ended = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        """A transaction that has the collection's lock. Read in it whatever must still be true when it writes."""
        if self._held > TURN_SECONDS:
            time.sleep(max(0.0, self._ended + PAUSE_SECONDS - time.monotonic()))
            self._held = 0.0
        with self._begin():
            self._collection.lock()
            began = time.monotonic()
            yield
        self._ended = time.monotonic()
        self._held += self._ended - began
