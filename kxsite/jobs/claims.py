"""A file lock for each claim, which the system releases the moment its process dies.

A heartbeat alone cannot tell a dead process from one that is starved, suspended or in a C call that holds the GIL.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from uuid import UUID, uuid4

from django.conf import settings
from filelock import FileLock, Timeout

from kxsite.files.leftovers import is_older


@contextmanager
def new_claim() -> Iterator[UUID]:
    claim = uuid4()
    try:
        with FileLock(_lock_path(claim)):
            yield claim
    finally:
        _lock_path(claim).unlink(missing_ok=True)


def is_held(claim: UUID) -> bool:
    try:
        with FileLock(_lock_path(claim), blocking=False):
            pass
    except Timeout:
        return True
    _lock_path(claim).unlink(missing_ok=True)
    return False


def remove_unheld(before: datetime) -> None:
    for path in (settings.DATA_DIR / "locks").glob("claim-*.lock"):
        if is_older(path, before):
            is_held(UUID(path.stem.removeprefix("claim-")))  # which removes one that is not


def one_at_a_time() -> FileLock:
    """Held to claim a job. On PostgreSQL, two updates at once would each miss the rival that the other starts."""
    return FileLock(settings.DATA_DIR / "locks" / "claiming.lock")


def _lock_path(claim: UUID) -> Path:
    return settings.DATA_DIR / "locks" / f"claim-{claim}.lock"
