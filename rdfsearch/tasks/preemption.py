"""Long jobs give way to a dataset's next build, and start again after it."""

import time

from kxsite.engine.progress import Progress
from kxsite.jobs.models import Job
from kxsite.jobs.runner import Run
from rdfsearch.models import Dataset
from rdfsearch.services import datasets

LOOK_SECONDS = 1.0


class SupersededError(Exception):
    """The dataset has changed, or is about to, so what is being trained would never be served."""


def preemptible_progress(run: Run, dataset: Dataset) -> Progress:
    """A waiting build goes first: after a withdrawal, visitors see nothing until it is live."""
    waiting = Job.objects.claimable().filter(kind=datasets.BUILD_JOB, subject=dataset.job_subject)
    next_look = 0.0

    def progress(stage: str, done: float) -> None:
        nonlocal next_look
        run.progress(stage, done)
        if time.monotonic() >= next_look:
            next_look = time.monotonic() + LOOK_SECONDS
            if waiting.exists() or not Dataset.objects.filter(pk=dataset.pk, build=dataset.build).exists():
                raise SupersededError

    return progress
