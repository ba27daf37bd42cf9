"""Asking for work. These functions only write rows; a worker's sweep finds them once they are committed."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any

from django.db import connection, transaction

from kxsite.engine.progress import Progress
from kxsite.jobs.models import Job, Queue
from kxsite.jobs.recovery import new_claim, recover_abandoned_jobs
from kxsite.jobs.runner import COMMAND_LINE, Run, claimed_fields, run_queued
from kxsite.sqlite.busy import waiting_while_busy


@transaction.atomic
def enqueue(kind: str, subject: str, title: str, arguments: dict[str, Any], *, queue: Queue = Queue.LONG) -> Job:
    """Queues a job, or returns the same one if it is still waiting."""
    as_stored = json.loads(json.dumps(arguments))
    # The lock keeps a worker from starting the waiting job before the caller's changes are committed.
    waiting = Job.objects.select_for_update().filter(kind=kind, subject=subject, state=Job.State.QUEUED)
    for job in waiting:
        if job.arguments == as_stored:
            if queue == Queue.SHORT and job.queue == Queue.LONG:  # or a small change would wait after all
                job.queue = queue
                job.save(update_fields=["queue"])
            return job
    return Job.objects.create(kind=kind, subject=subject, title=title, arguments=arguments, queue=queue)


@waiting_while_busy()
def run_here(kind: str, subject: str, title: str, arguments: dict[str, Any], *, queue: Queue = Queue.LONG) -> Job:
    """Runs a job in this process and returns its ended row. Ctrl-C cancels the job and is raised again.

    The queue is where the job goes if this process dies, or if it is retried.
    """
    with _claimed_here(kind, subject, title, arguments, queue) as job, _progress_bar(title) as on_progress:
        Run(job, on_progress).execute()
    return job


@contextmanager
def run_alongside(kind: str, subject: str, title: str, arguments: dict[str, Any], *, queue: Queue) -> Iterator[Job]:
    """Like `run_here`, in a thread while the block runs. The block's end waits for the job, or an error cancels it."""

    def execute() -> None:
        with closing(connection), waiting_while_busy():  # the thread's own connection
            Run(job).execute()

    with _claimed_here(kind, subject, title, arguments, queue) as job, ThreadPoolExecutor(1) as pool:
        try:
            running = pool.submit(execute)
            yield job
            running.result()
        except BaseException:
            Job.objects.filter(pk=job.pk).cancel()
            raise


@contextmanager
def _claimed_here(kind: str, subject: str, title: str, arguments: dict[str, Any], queue: Queue) -> Iterator[Job]:
    with new_claim() as claim:
        fields = claimed_fields(claim, worker=COMMAND_LINE)
        job = Job.objects.create(kind=kind, subject=subject, title=title, arguments=arguments, queue=queue, **fields)
        # The handler gets its arguments as JSON gives them back, just as it would in a worker.
        job.refresh_from_db()
        yield job
    job.refresh_from_db()


def finish_here(subject: str) -> None:
    """Sees a subject's jobs, and those that they queue, to their end: in this process, unless a worker is quicker."""
    jobs = Job.objects.filter(subject=subject)
    while jobs.active().exists():
        if job := jobs.claimable().first():
            with _progress_bar(job.title) as on_progress:
                run_queued(job.pk, COMMAND_LINE, on_progress)
        else:
            recover_abandoned_jobs()
            time.sleep(0.2)


@transaction.atomic
def cancel_all(subject: str, lock_subject: Callable[[], object] = lambda: None) -> None:
    """Once this is committed, no job that was active on the subject publishes anything more."""
    # A job that publishes locks its own row, then its subject's, then queued jobs. Another order could deadlock.
    list(Job.objects.select_for_update().filter(subject=subject, state=Job.State.RUNNING).order_by("pk"))
    lock_subject()
    Job.objects.filter(subject=subject).cancel()


def retry(job_id: int) -> None:
    Job.objects.filter(pk=job_id, state__in=Job.RETRYABLE_STATES).requeue(crashes=0)


@contextmanager
def _progress_bar(title: str) -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress  # slow to import, and the web process never draws a bar

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    terminal = console.Console(stderr=True)
    with progress.Progress(
        *columns, progress.TaskProgressColumn(), console=terminal, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(title, total=1.0)
        yield lambda stage, fraction: bar.update(task, description=stage, completed=fraction)
