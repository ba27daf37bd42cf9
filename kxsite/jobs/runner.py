"""Running one job: what a handler sees, and how its outcome reaches the row.

A handler may be run again after a crash, so it must be safe to repeat.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import Error, connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from kxsite import errors
from kxsite.engine.progress import Progress
from kxsite.jobs import children
from kxsite.jobs.models import Job, JobQuerySet
from kxsite.jobs.recovery import new_claim, one_at_a_time
from kxsite.sqlite.busy import waiting_while_busy

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 2.0
PROGRESS_WRITE_SECONDS = 0.25
MAX_SHARDS = 32  # each has to find its part among all of the work
COMMAND_LINE = "command line"  # in place of a worker's name

Handler = Callable[["Run"], None]
_handlers: dict[str, Handler] = {}


class JobError(Exception):
    """Fails the job with a message for the curator, and no traceback."""


class ClaimLost(BaseException):
    """The job was cancelled, set aside or given to another run. Not an Exception, so that nothing swallows it."""


def handler(kind: str) -> Callable[[Handler], Handler]:
    """Registers the function that runs jobs of this kind. Importing an app's `tasks` must lead to this call."""

    def register(function: Handler) -> Handler:
        _handlers[kind] = function
        return function

    return register


class Run:
    """One attempt at a claimed job."""

    def __init__(self, job: Job, on_progress: Progress | None = None) -> None:
        self.arguments: dict[str, Any] = job.arguments
        self.in_foreground = job.worker == COMMAND_LINE
        self.is_child = job.parent_id is not None
        self.job = job
        self._on_progress = on_progress
        self._stage = ""
        self._next_write = 0.0

    def progress(self, stage: str, fraction: float) -> None:
        """Cheap to call in a loop while the stage stays the same. This is where a cancelled job stops."""
        if stage == self._stage and time.monotonic() < self._next_write:
            return
        fraction = min(1.0, max(0.0, float(fraction)))
        self._write(stage=stage, progress=fraction)
        self._stage, self._next_write = stage, time.monotonic() + PROGRESS_WRITE_SECONDS
        if self._on_progress:
            self._on_progress(stage, fraction)

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """A transaction that only the claim's holder enters. Keep it short: on SQLite every other write waits."""
        with transaction.atomic():
            # The write locks the row, so neither a cancel nor the sweep gets in before the commit.
            self._write()
            yield

    def gather(self, kind: str, parts: list[dict[str, Any]]) -> list[Any]:
        """The results of a child job of this kind for each of `parts`, which are their arguments.

        Until all are done this does not return: the job gives up its worker, and is run again from its start.
        """
        with self.publishing():
            if (results := children.take_results(self.job, kind, parts)) is not None:
                return results
            self._row().update(state=Job.State.WAITING, claim=None, worker="")
        children.update_parent(self.job.pk)
        raise ClaimLost

    def shard(self, kind: str, arguments: dict[str, Any], parts: float) -> None:
        """Like `gather`, for work that is worth two or more `parts`. Each child asks `in_shard` what is its own.

        A command gains nothing by that, so there this returns at once, as it does in a child.
        """
        shards = min(int(parts), MAX_SHARDS)
        if shards > 1 and not self.in_foreground and not self.is_child:
            self.gather(kind, [arguments | {"share": shard, "shares": shards} for shard in range(shards)])

    def in_shard(self, number: int) -> bool:
        """Whether the piece of work with this number is for this run. All are, unless `shard` made the job."""
        return number % self.arguments.get("shares", 1) == self.arguments.get("share", 0)

    def set_result(self, result: Any) -> None:
        """Keeps a child's result, which must be JSON, for its parent."""
        self._write(result=result)

    def execute(self) -> None:
        """Runs the handler and records how it ended."""
        self._attempt()
        if self.job.parent_id:
            children.update_parent(self.job.parent_id)

    def _attempt(self) -> None:
        try:
            with self._heartbeat():
                _handler_for(self.job.kind)(self)
        except ClaimLost:
            pass
        except JobError as error:
            self._row().end(Job.State.FAILED, str(error))
        except KeyboardInterrupt:
            self._row().cancel()
            raise
        except SystemExit:
            # This is how SIGTERM reaches a pool child.
            self._row().requeue(crashes=F("crashes"))
            raise
        except Exception as error:
            # If the database cannot take this either, the sweep queues the job again once it can.
            self._row().end(Job.State.FAILED, self._explain(error))
        else:
            self._row().end(Job.State.DONE)

    def _explain(self, error: Exception) -> str:
        if errors.is_disk_full_error(error):
            logger.error("Job %s (%s) found the disk full", self.job.pk, self.job.kind)
            return f"{errors.DISK_FULL} Nothing is lost. Make room, then retry."
        logger.exception("Job %s (%s) failed", self.job.pk, self.job.kind)
        return f"Unexpected {type(error).__name__}. The log has the details."

    def _row(self) -> JobQuerySet:
        return Job.objects.filter(pk=self.job.pk, claim=self.job.claim, state=Job.State.RUNNING)

    def _write(self, **fields: Any) -> None:
        if not self._row().update(heartbeat_at=timezone.now(), **fields):
            raise ClaimLost

    @contextmanager
    def _heartbeat(self) -> Iterator[None]:
        ended = threading.Event()
        # A claim made inside a caller's transaction is invisible to another thread's connection, as to the sweep.
        if not connection.in_atomic_block:
            threading.Thread(target=self._beat_until, args=[ended], name="heartbeat", daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def _beat_until(self, ended: threading.Event) -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            try:
                self._row().update(heartbeat_at=timezone.now())
            except Error as error:
                logger.warning("Job %s missed a heartbeat: %s", self.job.pk, error)
                connection.close()
        connection.close()


def claimed_fields(claim: UUID, worker: str) -> dict[str, Any]:
    now = timezone.now()
    return {"state": Job.State.RUNNING, "claim": claim, "worker": worker, "started_at": now, "heartbeat_at": now}


@waiting_while_busy()
def run_queued(job_id: int, worker: str, on_progress: Progress | None = None) -> None:
    """Runs the job if this call wins the claim, so a message that is delivered twice does no harm."""
    with new_claim() as claim:
        with one_at_a_time():
            Job.objects.claimable().filter(pk=job_id).update(**claimed_fields(claim, worker))
        if job := Job.objects.filter(pk=job_id, claim=claim).first():
            Run(job, on_progress).execute()


def _handler_for(kind: str) -> Handler:
    if kind not in _handlers:
        autodiscover_modules("tasks")
    if kind not in _handlers:
        raise JobError(f"This version of KX has no jobs of the kind {kind!r}.")
    return _handlers[kind]
