"""Long jobs give way to a dataset's next build, and start again after it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db.models import F

from kxsite.engine.progress import Progress
from kxsite.jobs.models import Job, Queue
from kxsite.jobs.runner import Run
from rdfsearch import jobs
from rdfsearch.models import Dataset

LOOK_SECONDS = 1.0


class SupersededError(Exception):
    """The dataset has changed, or is about to, so what is being trained would never be served."""


def preemptible_progress(run: Run, dataset: Dataset) -> Progress:
    """This dataset's next build goes first. So does any that follows a withdrawal, since its visitors see nothing."""
    waiting = jobs.BUILD.jobs(dataset).claimable()
    withdrawn = Dataset.objects.filter(build_revision__lt=F("withdrawal_revision"))
    long_builds = Job.objects.filter(kind=jobs.BUILD.name, queue=Queue.LONG).claimable()
    next_look = 0.0

    def progress(stage: str, done: float) -> None:
        nonlocal next_look
        run.progress(stage, done)
        if time.monotonic() >= next_look:
            next_look = time.monotonic() + LOOK_SECONDS
            urgent = long_builds.filter(subject__in=[other.job_subject for other in withdrawn.all()])
            is_in_the_way = not run.in_foreground and urgent.exists()
            if is_in_the_way or waiting.exists() or not dataset.row.filter(build=dataset.build).exists():
                raise SupersededError

    return progress


@contextmanager
def requeued_if_superseded(queue_again: Callable[[], object]) -> Iterator[None]:
    try:
        yield
    except SupersededError:
        queue_again()
