"""Finding the jobs whose process died, and queuing them again.

Each claim has a file lock, which the system releases the moment its process dies. A heartbeat alone cannot tell a dead
process from one that is starved, suspended or in a C call that holds the GIL.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from uuid import UUID, uuid4

from django.conf import settings
from django.db.models import F
from django.utils import timezone
from filelock import FileLock, Timeout

from kxsite.engine.orphans import is_older
from kxsite.jobs import children
from kxsite.jobs.models import Job, JobQuerySet

STALE_AFTER = timedelta(seconds=10)
CRASHES_ALLOWED = 3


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


def recover_abandoned_jobs() -> None:
    stale = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=timezone.now() - STALE_AFTER)
    for claim in stale.values_list("claim", flat=True):
        if claim and not is_held(claim):
            recover(stale.filter(claim=claim))
    # A child's process may die for good, or between ending its row and telling its parent.
    for parent_id in Job.objects.filter(state=Job.State.WAITING).values_list("pk", flat=True):
        children.update_parent(parent_id)


def recover(crashed: JobQuerySet) -> None:
    """Queues the jobs again, unless they have crashed so often that they are the likely cause."""
    crashed.filter(crashes__gte=CRASHES_ALLOWED).end(
        Job.State.FAILED,
        f"The process running this job died {CRASHES_ALLOWED + 1} times. It may need more memory than there is.",
    )
    crashed.requeue(crashes=F("crashes") + 1)


def _lock_path(claim: UUID) -> Path:
    return settings.DATA_DIR / "locks" / f"claim-{claim}.lock"
