"""Which items each revision of a library changed, so that the index and the lists read only those again.

A revision that was not noted, as after a plain `library.revise()`, may have changed any item.
"""

from collections.abc import Iterable

from django.db.models import Q

from kxsite.engine.batching import batches
from mediaretrieval.models import Copy, Library, Revision

MAX_CHANGED = 5000  # items; from here on, reading them by their ids saves little
KEPT = 1000  # revisions before the live build's, for the web processes that have yet to catch up


def revise(library: Library, items: Iterable[int]) -> None:
    """Call this in the transaction that changes these items and no others, before any of their rows is deleted."""
    library.revise()
    if len(changed := _with_copies(set(items))) <= MAX_CHANGED:
        number = library.row.values_list("revision", flat=True).first()
        if number is not None:  # or else the library has just been deleted
            Revision.objects.create(library=library, number=number, items=sorted(changed))


def changed_since(library: Library, revision: int) -> set[int] | None:
    """The items that may differ between that revision and this row's, or None if all have to be read."""
    noted = list(library.revisions.filter(number__gt=revision, number__lte=library.revision).values_list("items"))
    changed = {pk for (items,) in noted for pk in items}
    return changed if len(noted) == library.revision - revision and len(changed) <= MAX_CHANGED else None


def forget_old(library: Library) -> None:
    library.revisions.filter(number__lte=library.build_revision - KEPT).delete()


def _with_copies(items: set[int]) -> set[int]:
    """A photo's copies decide whether it is shown, and lend it their words."""
    further = items
    while further and len(items) <= MAX_CHANGED:
        pairs = (Copy.objects.filter(Q(item__in=batch) | Q(larger__in=batch)) for batch in batches(further))
        further = {pk for rows in pairs for pair in rows.values_list("item", "larger") for pk in pair} - items
        items = items | further
    return items
