"""Judgments: a visitor's click waits for review, and only those that a curator accepted teach the GRU."""

from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import F, QuerySet

from kxsite.engine.text.words import folded
from rdfsearch.engine.graph.terms import node_term
from rdfsearch.models import Dataset, Judgment
from rdfsearch.services import transfer

if TYPE_CHECKING:  # the admin imports this file, and numpy would slow down every command's start
    from rdfsearch.engine.index.dataset_index import DatasetIndex

MAX_WAITING = 2000  # for one dataset
BATCH = 500


class ReviewIsFullError(Exception):
    """No more clicks are kept until a curator has reviewed some."""


def judgment_of(dataset: Dataset, query: str, iri: str, name: str, is_right: bool) -> Judgment:
    """Unsaved. Queries that differ only in case, accents and punctuation are one."""
    pair = blake2b(f"{folded(query)}\n{iri}".encode(), digest_size=16).hexdigest()
    return Judgment(dataset=dataset, query=" ".join(query.split()), iri=iri, name=name, pair=pair, is_right=is_right)


def entity_with_iri(index: "DatasetIndex", iri: str) -> int | None:
    term = index.graph.terms.find(node_term(iri))
    return None if term is None else index.scope.entity_of(term)


@transaction.atomic
def record_click(judgment: Judgment) -> None:
    judgment.dataset.lock()
    judgments = judgment.dataset.judgments
    if judgments.filter(pair=judgment.pair, is_right=judgment.is_right).update(clicks=F("clicks") + 1):
        return
    if judgments.filter(is_accepted=False).count() >= MAX_WAITING:
        raise ReviewIsFullError
    judgment.clicks = 1
    judgment.save()


@transaction.atomic
def accept(dataset: Dataset, judgments: Sequence[Judgment]) -> list[Judgment]:
    """Each replaces the opposite verdict. Returns those left as they were, because their opposite was given too."""
    dataset.lock()
    verdicts = {(judgment.pair, judgment.is_right): judgment for judgment in judgments}
    given = Counter(pair for pair, _ in verdicts)
    agreed = [judgment for judgment in verdicts.values() if given[judgment.pair] == 1]
    changes = [_accept(dataset, agreed[start : start + BATCH]) for start in range(0, len(agreed), BATCH)]
    if any(changes):
        transfer.queue_tuning_if_due(dataset)
    return [judgment for judgment in verdicts.values() if given[judgment.pair] > 1]


@transaction.atomic
def reject(judgments: QuerySet[Judgment]) -> None:
    """Deletes them. A GRU that learnt from any is fine-tuned again."""
    taught = list(Dataset.objects.filter(pk__in=judgments.filter(is_accepted=True).values("dataset")))
    judgments.delete()
    for dataset in taught:
        transfer.queue_tuning_if_due(dataset)


def _accept(dataset: Dataset, judgments: list[Judgment]) -> bool:
    """Returns whether any is news."""
    accepted = dict(_stored(dataset, judgments).filter(is_accepted=True).values_list("pair", "is_right"))
    news = [judgment for judgment in judgments if accepted.get(judgment.pair) != judgment.is_right]
    for is_right in (True, False):
        stored = _stored(dataset, (judgment for judgment in news if judgment.is_right == is_right))
        stored.exclude(is_right=is_right).delete()
        stored.update(is_accepted=True)
    unsaved = [judgment for judgment in news if judgment.pk is None]
    for judgment in unsaved:
        judgment.is_accepted = True
    Judgment.objects.bulk_create(unsaved, ignore_conflicts=True)  # a visitor may have said the same
    return bool(news)


def _stored(dataset: Dataset, judgments: Iterable[Judgment]) -> QuerySet[Judgment]:
    return dataset.judgments.filter(pair__in=[judgment.pair for judgment in judgments])
