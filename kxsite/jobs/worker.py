"""One queue's worker process: Celery with one pool child, fed from the job table."""

import logging
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

from celery.worker import state
from django.db import connection
from django.db.models import F
from django.utils import timezone

from kxsite.celery import WORKER_NAME_VARIABLE, WORKER_PID_VARIABLE, app, run_job
from kxsite.jobs.models import Job, Worker
from kxsite.jobs.recovery import recover, recover_abandoned_jobs

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.1
RESEND_SECONDS = 2.0
PAUSE_AFTER_ERROR_SECONDS = 3.0


def work(queue: str) -> NoReturn:
    """Runs until SIGTERM, until standard input closes, or until the pool child dies."""
    QueueWorker(queue).run()


class QueueWorker:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.name = f"{queue}.{os.getpid()}@{socket.gethostname()}"
        self._queued = Job.objects.filter(state=Job.State.QUEUED, queue=queue)
        self._stopping = False
        self._children: list[int] = []
        self._last_sent: tuple[int | None, float] = (None, 0.0)
        self._next_report = 0.0

    def run(self) -> NoReturn:
        os.environ[WORKER_NAME_VARIABLE] = self.name
        os.environ[WORKER_PID_VARIABLE] = str(os.getpid())
        # A pool child imports only the modules named here.
        app.conf.imports = [run_job.__module__]
        # The bare controller has no banner and no signal handlers; Celery's would wait for the job to end.
        self._controller = app.WorkController(
            hostname=self.name,
            queues=[self.queue],
            concurrency=1,
            pool_cls="solo" if sys.platform == "win32" else "prefork",
            ready_callback=self._note_children,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        signal.signal(signal.SIGTERM, self._ask_to_stop)
        threading.Thread(target=self._stop_with_parent, daemon=True).start()
        threading.Thread(target=self._sweep_until_stopped, daemon=True).start()
        self._controller.start()
        os._exit(1)

    def _note_children(self, consumer: object) -> None:
        self._children = self._children or self._pool_children()

    def _pool_children(self) -> list[int]:
        return self._controller.pool.info["processes"]

    def _ask_to_stop(self, *signal_details: object) -> None:
        self._stopping = True

    def _stop_with_parent(self) -> None:
        os.read(sys.stdin.fileno(), 1)
        self._ask_to_stop()

    def _sweep_until_stopped(self) -> NoReturn:
        # Celery would replace a dead child, but one that dies idle takes a lock along and its successor hangs.
        while not self._stopping and not (self._children and self._children != self._pool_children()):
            try:
                self._sweep()
            except Exception as error:
                logger.warning("The worker for %s jobs will try again: %s", self.queue, error)
                connection.close()
                time.sleep(PAUSE_AFTER_ERROR_SECONDS)
            time.sleep(SWEEP_SECONDS)
        try:
            self._release_jobs()
        finally:
            os._exit(0 if self._stopping else 1)

    def _sweep(self) -> None:
        if time.monotonic() >= self._next_report:
            self._report_alive()
            recover_abandoned_jobs()
            self._next_report = time.monotonic() + Worker.REPORTS_EVERY.total_seconds()
        # An idle worker asks all day, and whether any job is queued is a far cheaper query than which is next.
        if self._children and not state.reserved_requests and self._queued.exists():
            self._send_next_job()

    def _report_alive(self) -> None:
        now = timezone.now()
        if not Worker.objects.filter(name=self.name).update(seen_at=now):
            Worker.objects.filter(seen_at__lt=now - Worker.GONE_AFTER).delete()
            Worker.objects.create(name=self.name, seen_at=now)

    def _send_next_job(self) -> None:
        job_id = self._queued.claimable().values_list("pk", flat=True).first()
        last_id, sent_at = self._last_sent
        if job_id is not None and (job_id != last_id or time.monotonic() > sent_at + RESEND_SECONDS):
            run_job.apply_async([job_id], queue=self.queue, retry=False)
            self._last_sent = (job_id, time.monotonic())

    def _kill_pool(self) -> None:
        """A job may be deep in a C call, and it can redo whatever it has not published."""
        if self._stopping:
            logging.disable()  # or the pool reports the kill as a fault
        self._controller.pool.close()  # or it starts another child
        for child in set(self._pool_children()) - {os.getpid()}:
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)

    def _release_jobs(self) -> None:
        if self._children:
            self._kill_pool()
        unfinished = Job.objects.filter(state=Job.State.RUNNING, worker=self.name)
        if self._stopping:
            unfinished.requeue(crashes=F("crashes"))
        else:
            recover(unfinished)
        Worker.objects.filter(name=self.name).delete()
