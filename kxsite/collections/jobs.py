"""Declaring a kind of job. Each app lists its kinds in `jobs.py`, so a service queues one without importing it."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from django.db.models import Model
from django.utils.module_loading import import_string

from kxsite.collections.first_upload import NothingLoadedError, discard_if_left_empty
from kxsite.collections.models import Collection
from kxsite.jobs.models import Job, JobQuerySet, Queue
from kxsite.jobs.queue import enqueue, run_alongside, run_here
from kxsite.jobs.runner import JobError, Run, handler

MAX_TITLE_LENGTH = 200


@dataclass
class JobKind:
    """Work on one row, the target, which has a `job_subject`."""

    model: type[Model]  # of the target
    name: str  # stored in the job's row, so it never changes
    function: str  # the path of `function(run, target)`, imported only when a job runs: torch takes seconds
    title: str = ""  # {} stands for the target. Child jobs take their parent's.
    queue: Queue = Queue.LONG

    def __post_init__(self) -> None:
        handler(self.name)(self._run)

    def enqueue(self, target: Any, *, title: str = "", short: bool = False, **arguments: Any) -> Job:
        """Queues a job, or returns the same one if it is still waiting. A `short` one goes on the short queue."""
        title, arguments = self._title(target, title), self.arguments(target, **arguments)
        return enqueue(self.name, target.job_subject, title, arguments, queue=Queue.SHORT if short else self.queue)

    def run_here(self, target: Any, **arguments: Any) -> Job:
        """For a command: runs the job in this process, and returns its ended row."""
        arguments = self.arguments(target, **arguments)
        return run_here(self.name, target.job_subject, self._title(target), arguments, queue=self.queue)

    def run_alongside(self, target: Any) -> AbstractContextManager[Job]:
        """The same in a thread, while the command does something else."""
        return run_alongside(
            self.name, target.job_subject, self._title(target), self.arguments(target), queue=self.queue
        )

    def jobs(self, target: Any) -> JobQuerySet:
        return Job.objects.filter(kind=self.name, subject=target.job_subject)

    def arguments(self, target: Any, **others: Any) -> dict[str, Any]:
        return {self._argument: target.pk, **others}

    @property
    def _argument(self) -> str:
        return str(self.model._meta.model_name)

    def _title(self, target: Any, template: str = "") -> str:
        return (template or self.title).format(target)[:MAX_TITLE_LENGTH]

    def _run(self, run: Run) -> None:
        if (target := self.model._default_manager.filter(pk=run.arguments[self._argument]).first()) is None:
            raise JobError(f"The {self._argument} has been deleted.")
        try:
            import_string(self.function)(run, target)
        except NothingLoadedError as error:
            discard_if_left_empty(run, error)
            raise
        finally:
            if isinstance(target, Collection):
                target.remove_folder_if_deleted()
