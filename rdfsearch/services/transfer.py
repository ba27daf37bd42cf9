"""Whose pre-trained model a dataset's GRU starts from, and when a dataset learns from its judgments."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from kxsite.auth import Account
from rdfsearch import jobs
from rdfsearch.engine import transfer
from rdfsearch.engine.classifiers.gate import MIN_QUERIES
from rdfsearch.models import Dataset, Evaluation

LEARNERS = {"rates": "Error rates", "counts": "People's own words", "network": "A network", "gru": "The GRU"}


def sources(user: Account | None = None) -> QuerySet[Dataset]:
    """The datasets with a pre-trained model to lend. It holds their words, so only their editors may borrow it."""
    lenders = Dataset.objects.editable_by(user) if user else Dataset.objects.all()
    return lenders.filter(pretrained_format=transfer.FORMAT).exclude(pretrained="")


def source_called(dataset: Dataset, slug: str, user: Account | None = None) -> Dataset | None:
    """A dataset may always be its own source, or keep the one that it has, for which an empty slug stands too.

    Fine-tuning pre-trains those two if need be.
    """
    if not slug:
        return dataset.transfer_source
    own = [source for source in (dataset, dataset.transfer_source) if source and source.slug == slug]
    return own[0] if own else next((source for source in sources(user) if source.slug == slug), None)


def answered_queries(dataset: Dataset) -> int:
    """How many queries have an accepted right answer."""
    return dataset.judgments.filter(is_accepted=True, is_right=True).values("query", "address").distinct().count()


def learning_report(dataset: Dataset) -> dict[str, Any] | None:
    """The last trials of what the judgments teach. An earlier release's report has none."""
    found = dataset.evaluations.filter(protocol=Evaluation.RERANKING).first()
    if found is None or "trials" not in found.report:
        return None
    trials = [trial | {"title": LEARNERS[trial["name"]]} for trial in found.report["trials"]]
    return found.report | {
        "trials": trials,
        "made_at": found.made_at,
        "is_current": found.revision == dataset.build_revision,
    }


@transaction.atomic
def choose_source(dataset: Dataset, source: Dataset) -> None:
    dataset.row.update(transfer_source=None if source == dataset else source)
    queue_tuning_if_due(dataset)


def queue_tuning_if_due(dataset: Dataset) -> None:
    """After any change to what is learnt from. With too few judgments, only to take back what has been learnt."""
    has_learnt = dataset.evaluations.filter(protocol=Evaluation.RERANKING)
    is_learning = jobs.FINE_TUNE.jobs(dataset).active()
    if answered_queries(dataset) >= MIN_QUERIES or is_learning.exists() or dataset.lessons or has_learnt.exists():
        jobs.FINE_TUNE.enqueue(dataset)
