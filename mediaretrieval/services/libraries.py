"""What a curator does to a library as a whole. An index follows from each change."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet, Subquery

from kxsite.collections.turns import Turns
from kxsite.engine.batching import batches
from mediaretrieval import jobs
from mediaretrieval.models import Copy, Item, ItemQuerySet, Library
from mediaretrieval.services import revisions

QUICKLY_CLUSTERED = 2000  # items; so few need not wait behind another library's long job


@transaction.atomic
def changed(library: Library, items: Iterable[int] | None = None) -> None:
    """Call this in the transaction of any edit. Naming the `items` that it changed saves reading the others again."""
    if items is None:
        library.revise()
    else:
        revisions.revise(library, items)
    jobs.INDEX.enqueue(library)


def withdraw(library: Library, items: QuerySet[Item]) -> None:
    """Blank the names that were made from these items' words, without waiting for a build that lacks them."""
    library.clusters.filter(pk__in=items.order_by().values("named_cluster")).update(machine_name="")


def redact(library: Library, items: QuerySet[Item]) -> None:
    """Keep items out of searches until there is a build without the text that they lost. Revise the library first."""
    withdraw(library, items)
    items.update(redacted_in=Subquery(library.row.values("revision")))


def redact_larger_copies(library: Library, items: QuerySet[Item]) -> None:
    """The index has these items' words under the photos that were shown in their place. Revise the library first."""
    larger_copies = Copy.objects.hiding().values_list("larger", flat=True)
    larger = set(larger_copies.filter(item__in=items))
    while parts := list(batches(larger)):  # a larger copy may itself be hidden behind another
        for part in parts:
            redact(library, Item.objects.filter(pk__in=part))
        larger = {pk for part in parts for pk in larger_copies.filter(item__in=part)}


def queue_indexing_if_due(library: Library) -> None:
    if library.is_build_behind():
        jobs.INDEX.enqueue(library)


@contextmanager
def indexing_afterwards(library: Library) -> Iterator[None]:
    """For a job that revises a library row by row. What it has saved becomes searchable even if it is cancelled."""
    try:
        yield
    finally:
        queue_indexing_if_due(library)


def recluster(library: Library) -> None:
    queue_clustering(library, afresh=True)


def queue_clustering(library: Library, afresh: bool = False) -> None:
    jobs.CLUSTER.enqueue(library, short=library.items.count() <= QUICKLY_CLUSTERED, afresh=afresh)


def await_fetching(items: ItemQuerySet) -> int:
    """Mark those of the items that have an address and no content. Returns how many they are."""
    return items.without_content().exclude(submitted="").update(status=Item.Status.WAITING, problem="")


def fetch_again(library: Library, items: ItemQuerySet) -> int:
    count, turns = 0, Turns(library)
    for batch in batches(list(items.without_content().exclude(submitted="").values_list("pk", flat=True))):
        with turns.take():
            count += await_fetching(Item.objects.filter(pk__in=batch))
            jobs.FETCH.enqueue(library)
    return count
