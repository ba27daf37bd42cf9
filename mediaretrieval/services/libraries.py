"""What a curator does to a library as a whole. An index follows from each change."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain

from django.db import transaction
from django.db.models import QuerySet

from mediaretrieval import jobs
from mediaretrieval.models import Item, ItemQuerySet, Library, TagSuggestion
from mediaretrieval.services import storage

QUICKLY_CLUSTERED = 2000  # items; so few need not wait behind another library's long job


@transaction.atomic
def changed(library: Library) -> None:
    """Call this in the transaction of any edit to a library's items or clusters."""
    library.revise()
    _withdraw_traces(library, library.items.withheld())
    jobs.INDEX.enqueue(library)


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


@transaction.atomic
def fetch_again(library: Library, items: ItemQuerySet) -> int:
    library.lock()
    if count := await_fetching(items):
        jobs.FETCH.enqueue(library)
    return count


@transaction.atomic
def delete_items(items: QuerySet[Item]) -> None:
    """Delete items, of one library or several, with their files."""
    for library in Library.objects.select_for_update().filter(pk__in=items.values("library")).order_by("pk"):
        digests = items.filter(library=library).values_list("digest", flat=True)
        transaction.on_commit(partial(storage.remove_unused, library, *digests))
        changed(library)
        _withdraw_traces(library, items.filter(library=library))
    items.delete()


def _withdraw_traces(library: Library, items: QuerySet[Item]) -> None:
    """Remove what the machine made from these items' words, without waiting for a build that lacks them."""
    if not items.exists():
        return
    library.clusters.filter(pk__in=items.values("named_cluster")).update(machine_name="")
    pending = TagSuggestion.objects.filter(item__library=library, state=TagSuggestion.State.PENDING)
    pending.filter(item__in=items.values("pk")).delete()
    orphans = set(pending.values_list("tag", flat=True).distinct()) & set(chain.from_iterable(_tag_lists(items)))
    others = _tag_lists(library.items.shown().exclude(pk__in=items.values("pk")))
    while orphans and (tags := next(others, None)) is not None:
        orphans.difference_update(tags)
    pending.filter(tag__in=orphans).delete()


def _tag_lists(items: QuerySet[Item]) -> Iterator[list[str]]:
    return items.values_list("tags", flat=True).iterator()
