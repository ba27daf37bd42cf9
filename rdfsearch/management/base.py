"""What the commands that work on an imported dataset have in common."""

from django.core.management.base import CommandError

from kxsite.jobs.models import Job
from kxsite.jobs.queue import finish_here
from rdfsearch.engine.classifiers.gate import MIN_QUERIES
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset
from rdfsearch.services import transfer
from rdfsearch.services.builds import INDEX


def imported(slug: str) -> tuple[Dataset, DatasetIndex]:
    dataset = Dataset.objects.filter(slug=slug).first()
    if dataset is None or (index := INDEX.load(dataset)) is None:
        raise CommandError(f"There is no imported dataset called {slug!r}.")
    return dataset, index


def see_through(job: Job) -> None:
    """Runs a queued job, with whatever else is due on its dataset. One that gave way has a later one of its kind."""
    try:
        finish_here(job.subject)
    except KeyboardInterrupt:
        Job.objects.filter(pk=job.pk).cancel()
        raise
    last = Job.objects.filter(kind=job.kind, subject=job.subject, arguments=job.arguments).latest("pk")
    if last.state != Job.State.DONE:
        raise CommandError(last.error or "It was cancelled.")


def tuning_outcome(dataset: Dataset) -> str:
    if (report := transfer.learning_report(dataset)) is None:
        return f"Learning starts once {MIN_QUERIES} searches have an accepted right answer."
    lines = [
        f"  {trial['title']}: {trial['before']:.3f} without, {trial['after']:.3f} with; "
        + ("in use." if trial["passes"] else "no clear gain, so not used.")
        for trial in report["trials"]
    ]
    return "\n".join([f"nDCG@10 on {report['queries']:,} held-back searches:", *lines])
