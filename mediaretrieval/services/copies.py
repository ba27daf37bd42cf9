"""What follows for the smaller of two photos that are copies of each other. `copy_finder.py` finds the pairs.

A copy is an item like any other. `Item.objects.shown()` leaves it out while a larger one is published.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from kxsite.engine.batching import batches
from mediaretrieval.models import Copy, Item, Library
from mediaretrieval.services import libraries


def pairs_in(library: Library) -> QuerySet[Copy]:
    return Copy.objects.filter(item__library=library, item__deleted=None, larger__deleted=None)


@transaction.atomic
def set_different(library: Library, pair: Copy, is_different: bool) -> None:
    library.lock()
    if Copy.objects.filter(pk=pair.pk).update(is_different=is_different):
        libraries.changed(library, [pair.item_id])


def hidden_behind(items: QuerySet[Item]) -> list[int]:
    """The copies that visitors would see in place of these items, if they were unpublished or deleted."""
    pairs = Copy.objects.filter(is_different=False, item__published=True)
    shown = Item.objects.shown().filter(pk__in=items.order_by().values("pk"))
    found: set[int] = set()
    further = set(pairs.filter(larger__in=shown).values_list("item", flat=True))
    while further:
        found |= further
        parts = [pairs.filter(larger__in=batch).values_list("item", flat=True) for batch in batches(further)]
        further = {pk for part in parts for pk in part} - found
    return sorted(found)


def hold_back(pks: Iterable[int]) -> None:
    for batch in batches(pks):
        Item.objects.filter(pk__in=batch).update(published=False)


def shown_instead(item: Item) -> Item | None:
    """The larger photo that visitors see in this one's place."""
    larger = None
    while pair := Copy.objects.hiding().filter(item=larger or item).select_related("larger__library").first():
        larger = pair.larger
    return larger


def by_photo_shown(library: Library) -> dict[int, list[Item]]:
    """The published copies, by the id of the item that visitors see in their place."""
    published = library.items.filter(pk__in=Copy.objects.values("item"), published=True)
    pairs = list(Copy.objects.hiding().filter(item__in=published).select_related("item"))
    larger, found = {pair.item_id: pair.larger_id for pair in pairs}, defaultdict(list)
    for pk, item in sorted({pair.item_id: pair.item for pair in pairs}.items()):
        while pk in larger:
            pk = larger[pk]
        found[pk].append(item)
    return found
