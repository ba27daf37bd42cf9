"""What the commands that work on an imported dataset have in common."""

from django.core.management.base import CommandError

from kxsite.jobs.models import Job
from kxsite.jobs.queue import finish_here
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.models import Dataset, Evaluation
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
    if (comparison := dataset.evaluations.filter(protocol=Evaluation.RERANKING).first()) is None:
        return f"The GRU is tried once {transfer.MIN_QUERIES} queries have an accepted right answer."
    report = comparison.report
    outcome = "The GRU now re-ranks searches." if report["gains"] else "That is no clear gain, so the GRU is not used."
    return (
        f"nDCG@10 on {report['queries']:,} unseen queries: {report['ndcg_without']:.3f} without the GRU, "
        f"{report['ndcg_with']:.3f} with it. {outcome}"
    )
