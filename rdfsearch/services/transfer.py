"""Whose pre-trained model a dataset's GRU starts from, and when the GRU is fine-tuned."""

from django.db import transaction
from django.db.models import QuerySet

from rdfsearch import jobs
from rdfsearch.engine import transfer
from rdfsearch.models import Dataset, Evaluation

MIN_QUERIES = 5  # one for each fold of the comparison that decides whether the GRU goes live


def sources() -> QuerySet[Dataset]:
    """The datasets that have a pre-trained model to lend."""
    return Dataset.objects.filter(pretrained_format=transfer.FORMAT).exclude(pretrained="")


def source_called(dataset: Dataset, slug: str) -> Dataset | None:
    """A dataset may always be its own source, or keep the one that it has: fine-tuning pre-trains them if need be."""
    own = [source for source in (dataset, dataset.transfer_source) if source and source.slug == slug]
    return own[0] if own else next((source for source in sources() if source.slug == slug), None)


def answered_queries(dataset: Dataset) -> int:
    """How many queries have an accepted right answer."""
    return dataset.judgments.filter(is_accepted=True, is_right=True).values("query").distinct().count()


@transaction.atomic
def choose_source(dataset: Dataset, source: Dataset) -> None:
    dataset.row.update(transfer_source=None if source == dataset else source)
    queue_tuning_if_due(dataset)


def queue_tuning_if_due(dataset: Dataset) -> None:
    """After any change to what the GRU learns from. With too few judgments, only to take back what it has learnt."""
    has_learnt = dataset.evaluations.filter(protocol=Evaluation.RERANKING)
    is_learning = jobs.FINE_TUNE.jobs(dataset).active()
    if answered_queries(dataset) >= MIN_QUERIES or is_learning.exists() or has_learnt.exists():
        jobs.FINE_TUNE.enqueue(dataset)
