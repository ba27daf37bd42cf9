"""Judgments: a visitor's click waits for review, and only those that a curator accepted are learnt from."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from kxsite.engine.batching import batches
from kxsite.engine.text.words import folded
from rdfsearch.engine.graph.terms import node_term
from rdfsearch.models import Dataset, Judgment
from rdfsearch.services import transfer

if TYPE_CHECKING:  # the admin imports this file, and numpy would slow down every command's start
    from rdfsearch.engine.index.dataset_index import DatasetIndex

MAX_WAITING = 2000  # for one dataset
MAX_MARKS = 1000  # visitors counted on one judgment
MARK_LENGTH = 12


class ReviewIsFullError(Exception):
    """No more clicks are kept until a curator has reviewed some."""


def judgment_of(
    dataset: Dataset, query: str, iri: str, name: str, is_right: bool, description: dict[str, Any] | None = None
) -> Judgment:
    """Unsaved. Queries that differ only in case, accents and punctuation are one."""
    search = json.dumps(description | {"words": folded(description["words"])}, sort_keys=True) if description else ""
    pair = blake2b(f"{search or folded(query)}\n{iri}".encode(), digest_size=16).hexdigest()
    query, description = " ".join(query.split()), description or {}
    return Judgment(
        dataset=dataset, query=query, description=description, iri=iri, name=name, pair=pair, is_right=is_right
    )


def entity_with_iri(index: "DatasetIndex", iri: str) -> int | None:
    term = index.graph.terms.find(node_term(iri))
    return None if term is None else index.scope.entity_of(term)


@transaction.atomic
def record_click(judgment: Judgment, visitor: str) -> None:
    """A visitor has one vote on a result, which a later click moves. `visitor` is any secret that only they have."""
    judgment.dataset.lock()
    judgments = judgment.dataset.judgments
    # The hash differs from result to result, so the marks neither name a visitor nor link their searches.
    keyed = salted_hmac("judgment", f"{judgment.dataset.pk}\n{judgment.pair}\n{visitor}", algorithm="sha256")
    mark = keyed.hexdigest()[:MARK_LENGTH]
    stored = {found.is_right: found for found in judgments.filter(pair=judgment.pair)}
    if (opposite := stored.get(not judgment.is_right)) and mark in opposite.marks:
        _withdraw(opposite, mark)
    judgment = stored.get(judgment.is_right, judgment)
    if judgment.is_accepted or mark in judgment.marks or len(judgment.marks) >= MAX_MARKS:
        return
    if judgment.pk is None and judgments.filter(is_accepted=False).count() >= MAX_WAITING:
        raise ReviewIsFullError
    judgment.clicks += 1
    judgment.marks.append(mark)
    judgment.save()


@transaction.atomic
def accept(dataset: Dataset, judgments: Sequence[Judgment]) -> list[Judgment]:
    """Each replaces the opposite verdict. Returns those left as they were, because their opposite was given too."""
    dataset.lock()
    verdicts = {(judgment.pair, judgment.is_right): judgment for judgment in judgments}
    given = Counter(pair for pair, _ in verdicts)
    agreed = [judgment for judgment in verdicts.values() if given[judgment.pair] == 1]
    changes = [_accept(dataset, batch) for batch in batches(agreed)]
    if any(changes):
        transfer.queue_tuning_if_due(dataset)
    return [judgment for judgment in verdicts.values() if given[judgment.pair] > 1]


@transaction.atomic
def reject(judgments: QuerySet[Judgment]) -> None:
    """Deletes them. A dataset that learnt from any learns again."""
    taught = list(Dataset.objects.filter(pk__in=judgments.filter(is_accepted=True).values("dataset")))
    judgments.delete()
    for dataset in taught:
        transfer.queue_tuning_if_due(dataset)


def _withdraw(judgment: Judgment, mark: str) -> None:
    judgment.clicks -= 1
    judgment.marks.remove(mark)
    if judgment.clicks:
        judgment.save()
    else:
        judgment.delete()


def _accept(dataset: Dataset, judgments: list[Judgment]) -> bool:
    """Returns whether any is news."""
    accepted = dict(_stored(dataset, judgments).filter(is_accepted=True).values_list("pair", "is_right"))
    news = [judgment for judgment in judgments if accepted.get(judgment.pair) != judgment.is_right]
    for is_right in (True, False):
        stored = _stored(dataset, (judgment for judgment in news if judgment.is_right == is_right))
        stored.exclude(is_right=is_right).delete()
        stored.update(is_accepted=True, marks=[])
    unsaved = [judgment for judgment in news if judgment.pk is None]
    for judgment in unsaved:
        judgment.is_accepted = True
    Judgment.objects.bulk_create(unsaved, ignore_conflicts=True)  # a visitor may have said the same
    return bool(news)


def _stored(dataset: Dataset, judgments: Iterable[Judgment]) -> QuerySet[Judgment]:
    return dataset.judgments.filter(pair__in=[judgment.pair for judgment in judgments])
