"""Keeps a worker process alive for each queue that needs one, and has the data folder tidied every hour."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection

from kxsite.backup.stage import remove_abandoned_stage
from kxsite.jobs.models import Job, Queue

logger = logging.getLogger(__name__)

RESTART_PAUSE_SECONDS = 1
STOP_WAIT_SECONDS = 10
LOOK_SECONDS = 0.5
# Most sites seldom fetch, and a worker is three more processes. Its start takes no longer than fetching a page or two.
ON_DEMAND = {Queue.FETCH}
LINGER_SECONDS = 60
STAGE_LOOK_SECONDS = 2
FIRST_TIDY_SECONDS, TIDY_SECONDS = 300, 3600

PYTHON = (
    sys.executable,
    "-P",  # nothing is imported from whatever folder the command was started in
    "-Wignore:semaphore_tracker:UserWarning",  # billiard warns as it tidies up after a killed pool child
    "-c",
)
# The parent's module path is passed on, so that a checkout works without being installed.
PRELUDE = f"import sys; sys.path[:] = {sys.path!r}; import django; django.setup();"
WORKER_PROGRAM = (*PYTHON, PRELUDE + "from kxsite.jobs.worker import work; work(sys.argv[1])")
TIDY_PROGRAM = (*PYTHON, PRELUDE + "from kxsite.cli import main; main()", "tidy")


@contextmanager
def supervised_workers() -> Iterator[None]:
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep_alive, args=[queue, stopping], daemon=True) for queue in Queue.values]
    keepers += [threading.Thread(target=keep, args=[stopping], daemon=True) for keep in (_keep_tidy, _keep_stage_clear)]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


class Demand:
    """Whether a queue needs its worker: always, or for as long as it has had a job lately."""

    def __init__(self, queue: str) -> None:
        self._queue = queue
        self._until = 0.0

    def __call__(self) -> bool:
        if self._queue not in ON_DEMAND:
            return True
        try:
            if Job.objects.active().filter(queue=self._queue).exists():
                self._until = time.monotonic() + LINGER_SECONDS
        except Error:
            connection.close()  # the other queues' workers report it
        return time.monotonic() < self._until


def _keep_alive(queue: str, stopping: threading.Event) -> None:
    is_needed = Demand(queue)
    while not stopping.is_set():
        if not is_needed():
            stopping.wait(LOOK_SECONDS)
            continue
        # A worker stops when its standard input closes, which happens even if this process is killed.
        # Its own session keeps the terminal's Ctrl-C from it.
        worker = subprocess.Popen([*WORKER_PROGRAM, queue], stdin=subprocess.PIPE, start_new_session=True)
        _watch(worker, stopping, is_needed)
        has_died = worker.poll() is not None
        _stop(worker)
        if has_died and not stopping.wait(RESTART_PAUSE_SECONDS):
            logger.warning("The worker for %s jobs ended with status %s; restarting it", queue, worker.returncode)
    connection.close()


def _keep_tidy(stopping: threading.Event) -> None:
    """In a process of its own, which gives back the memory that opening every build takes."""
    pause = FIRST_TIDY_SECONDS
    while not stopping.wait(pause):
        with subprocess.Popen(TIDY_PROGRAM, start_new_session=True) as tidier:
            _watch(tidier, stopping)
            tidier.kill()
        pause = TIDY_SECONDS


def _keep_stage_clear(stopping: threading.Event) -> None:
    while not stopping.wait(STAGE_LOOK_SECONDS):
        with suppress(OSError):  # which the hourly clean-up reports
            remove_abandoned_stage()


def _watch(
    process: subprocess.Popen[bytes], stopping: threading.Event, is_needed: Callable[[], bool] = lambda: True
) -> None:
    while process.poll() is None and not stopping.wait(LOOK_SECONDS) and is_needed():
        pass


def _stop(worker: subprocess.Popen[bytes]) -> None:
    try:
        worker.communicate(timeout=STOP_WAIT_SECONDS)
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()
