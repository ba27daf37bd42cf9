"""What a curator does to a library as a whole. Each verb changes the truth; a build follows from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain

from django.db import transaction
from django.db.models import F, QuerySet

from kxsite.collections import deletion
from kxsite.jobs.queue import cancel_all, enqueue
from mediaretrieval.models import Item, ItemQuerySet, Library, TagSuggestion
from mediaretrieval.services import storage

IMPORT_JOB = "mediaretrieval.import"
INDEX_JOB = "mediaretrieval.index"
ENCODE_JOB = "mediaretrieval.encode"
ENCODE_PART_JOB = "mediaretrieval.encode_part"
CLUSTER_JOB = "mediaretrieval.cluster"
SUGGEST_JOB = "mediaretrieval.suggest"
FETCH_JOB = "mediaretrieval.fetch"
EXTRACT_JOB = "mediaretrieval.extract"
QUICKLY_CLUSTERED = 2000  # items; so few need not wait behind another library's long job


@transaction.atomic
def changed(library: Library) -> None:
    """Call this in the transaction of any edit to a library's items or clusters."""
    revise(library)
    _withdraw_traces(library, library.items.withheld())
    queue_indexing(library)


def lock(library: Library) -> None:
    """Take this before writing to the library's other rows or to its items' files."""
    list(Library.objects.select_for_update().filter(pk=library.pk))


def revise(library: Library) -> None:
    Library.objects.filter(pk=library.pk).update(revision=F("revision") + 1)


def queue_indexing(library: Library) -> None:
    enqueue(INDEX_JOB, library.job_subject, "Update the search", {"library": library.pk}, short=True)


def queue_indexing_if_due(library: Library) -> None:
    if Library.objects.filter(pk=library.pk, build_revision__lt=F("revision")).exists():
        queue_indexing(library)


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
    is_small = library.items.count() <= QUICKLY_CLUSTERED
    enqueue(
        CLUSTER_JOB, library.job_subject, "Find clusters", {"library": library.pk, "afresh": afresh}, short=is_small
    )


def queue_suggesting(library: Library) -> None:
    enqueue(SUGGEST_JOB, library.job_subject, "Suggest tags", {"library": library.pk})


def queue_encoding(library: Library) -> None:
    enqueue(ENCODE_JOB, library.job_subject, "Study the items", {"library": library.pk})


def queue_fetching(library: Library) -> None:
    enqueue(FETCH_JOB, library.job_subject, "Fetch pages", {"library": library.pk})


def queue_extracting(library: Library) -> None:
    enqueue(EXTRACT_JOB, library.job_subject, "Read the pages again", {"library": library.pk})


def await_fetching(items: ItemQuerySet) -> int:
    """Mark those of the items that have an address and no content. Returns how many they are."""
    return items.without_content().exclude(submitted="").update(status=Item.Status.WAITING, problem="")


@transaction.atomic
def fetch_again(library: Library, items: ItemQuerySet) -> int:
    lock(library)
    if count := await_fetching(items):
        queue_fetching(library)
    return count


def set_public(library: Library, is_public: bool) -> None:
    Library.objects.filter(pk=library.pk).update(is_public=is_public)


@transaction.atomic
def delete_items(items: QuerySet[Item]) -> None:
    """Delete items, of one library or several, with their files."""
    for library in Library.objects.select_for_update().filter(pk__in=items.values("library")).order_by("pk"):
        digests = items.filter(library=library).values_list("digest", flat=True)
        transaction.on_commit(partial(storage.remove_unused, library, *digests))
        changed(library)
        _withdraw_traces(library, items.filter(library=library))
    items.delete()


@transaction.atomic
def delete_library(library: Library) -> None:
    cancel_all(library.job_subject, partial(lock, library))
    deletion.remove_on_commit(library.folder)
    library.delete()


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
