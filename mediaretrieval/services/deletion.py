"""Deleting items and libraries. They are marked in one short transaction, which hides them, and purged in batches."""

from collections.abc import Iterable
from functools import partial, reduce
from operator import or_

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from kxsite.engine.batching import batches
from mediaretrieval import jobs
from mediaretrieval.models import DeletedItem, Deletion, Item, Library
from mediaretrieval.services import copies, libraries, storage, suggestions

PURGE_SIZE = 100  # each item takes its suggestions, its history and three files with it


def delete_items(items: QuerySet[Item]) -> None:
    """Delete items, of one library or several, with their files. No smaller copy is shown in their place."""
    rows = list(items.order_by().values_list("library", "pk", "tags"))
    for library in Library.objects.filter(pk__in={library for library, _, _ in rows}):
        own = {pk: tags for owner, pk, tags in rows if owner == library.pk}
        behind = copies.hidden_behind(items.filter(library=library))
        with transaction.atomic():
            library.lock()
            copies.hold_back(behind)
            deletion = _mark(library, own)
            marked = Item.with_deleted.filter(deleted__deletion=deletion)
            libraries.withdraw(library, marked)
            libraries.changed(library, own)
            libraries.redact_larger_copies(library, marked)
            library.clusters.filter(cover__deleted__isnull=False).update(cover=None)
            _begin_purging(deletion)
            transaction.on_commit(partial(suggestions.forget_tags, library, own.values()))


def delete_collection(library: Library) -> None:
    """See `DeletionService`. The library's slug is free at once."""
    if library.row.update(is_deleted=True, is_public=False, slug=f"~{library.key.hex}"):
        _begin_purging(_mark(library, library.items.order_by().values_list("pk", flat=True)))


def purge_batch(deletion: Deletion) -> bool:
    """Call this in a transaction. Returns whether anything is left."""
    if items := list(_marked(deletion).values_list("item", flat=True)[:PURGE_SIZE]):
        _purge(deletion.library, Item.with_deleted.filter(pk__in=items))
        if len(items) == PURGE_SIZE:
            return True
    library = Library.with_deleted.filter(pk=deletion.library_id, is_deleted=True).first()
    if library is None:
        Deletion.objects.filter(pk=deletion.pk).delete()
        return False
    for rows, size in ((library.clusters, PURGE_SIZE), (library.edits, PURGE_SIZE), (library.uploads, 5)):
        if len(batch := list(rows.values_list("pk", flat=True)[:size])) == size:
            rows.filter(pk__in=batch).delete()
            return True
    library.delete()
    return False


def make_room(library: Library, keys: Iterable[tuple[str, str]]) -> None:
    """Purge the deleted items that are about to be added again, by digest and address. Hold the library's lock."""
    if library.deletions.exists():
        same = reduce(or_, (Q(digest=digest, submitted=submitted) for digest, submitted in keys), Q(pk=None))
        _purge(library, Item.with_deleted.filter(same, library=library, deleted__isnull=False))


def resume_deletions() -> None:
    """A purge may have failed, or been cancelled."""
    for deletion in Deletion.objects.select_related("library"):
        if not jobs.PURGE.jobs(deletion).active().exists():
            jobs.PURGE.enqueue(deletion)


def _mark(library: Library, items: Iterable[int]) -> Deletion:
    deletion = Deletion.objects.create(library=library)
    # The ORM would build an object for each row, and fail on an item that someone else has just deleted.
    with connection.cursor() as cursor:
        for batch in batches(items):
            cursor.execute(
                f"INSERT INTO {DeletedItem._meta.db_table} (item_id, deletion_id) SELECT id, %s "
                f"FROM {Item._meta.db_table} WHERE id IN ({', '.join(['%s'] * len(batch))}) ON CONFLICT DO NOTHING",
                [deletion.pk, *batch],
            )
    return deletion


def _marked(deletion: Deletion) -> QuerySet[DeletedItem]:
    """Also those of the library's other deletions, whose jobs are cancelled if the library itself goes."""
    return DeletedItem.objects.filter(deletion__in=deletion.library.deletions.all())


def _begin_purging(deletion: Deletion) -> None:
    """A small deletion needs no job, and a large one is left to it whole, as marking has taken long enough."""
    if _marked(deletion)[PURGE_SIZE:].exists() or purge_batch(deletion):
        jobs.PURGE.enqueue(deletion)


def _purge(library: Library, items: QuerySet[Item]) -> None:
    digests = list(items.order_by().values_list("digest", flat=True))
    transaction.on_commit(partial(storage.remove_unused, library, *digests))
    _release_duplicates(items)
    items.order_by().only("pk").delete()


def _release_duplicates(items: QuerySet[Item]) -> None:
    """They are not fetched unasked, which would bring back the page that was deleted."""
    duplicates = Item.objects.filter(status=Item.Status.DUPLICATE, duplicate_of__in=items.values("pk"))
    duplicates.filter(duplicate_of__published=False).update(published=False)
    duplicates.update(status=Item.Status.FAILED, problem="it led to a page that has since been deleted")
