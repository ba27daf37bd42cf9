"""Keeps one worker process alive for each queue, and has the data folder tidied every hour."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kxsite.jobs.models import Queue

logger = logging.getLogger(__name__)

RESTART_PAUSE_SECONDS = 1
STOP_WAIT_SECONDS = 10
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
    keepers.append(threading.Thread(target=_keep_tidy, args=[stopping], daemon=True))
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep_alive(queue: str, stopping: threading.Event) -> None:
    while not stopping.is_set():
        # A worker stops when its standard input closes, which happens even if this process is killed.
        # Its own session keeps the terminal's Ctrl-C from it.
        worker = subprocess.Popen([*WORKER_PROGRAM, queue], stdin=subprocess.PIPE, start_new_session=True)
        _watch(worker, stopping)
        _stop(worker)
        if not stopping.wait(RESTART_PAUSE_SECONDS):
            logger.warning("The worker for %s jobs ended with status %s; restarting it", queue, worker.returncode)


def _keep_tidy(stopping: threading.Event) -> None:
    """In a process of its own, which gives back the memory that opening every build takes."""
    pause = FIRST_TIDY_SECONDS
    while not stopping.wait(pause):
        with subprocess.Popen(TIDY_PROGRAM, start_new_session=True) as tidier:
            _watch(tidier, stopping)
            tidier.kill()
        pause = TIDY_SECONDS


def _watch(process: subprocess.Popen[bytes], stopping: threading.Event) -> None:
    while process.poll() is None and not stopping.wait(0.5):
        pass


def _stop(worker: subprocess.Popen[bytes]) -> None:
    try:
        worker.communicate(timeout=STOP_WAIT_SECONDS)
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()
