"""Recognising an item that comes again in another file or under another address, so that withheld stays withheld.

Items of earlier releases have no fingerprints. They get them when something arrives that could be the same.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress

from django.db.models import Exists, OuterRef, QuerySet

from kxsite.collections.turns import Turns
from kxsite.engine.formats.images import PictureError
from mediaretrieval.engine import baps
from mediaretrieval.engine.addresses import page_key, stated_keys
from mediaretrieval.engine.images.pixels import pixel_digests
from mediaretrieval.models import Correction, Fingerprint, Item, Library
from mediaretrieval.services import storage

COMPLETE = "complete"  # marks an item that has been gone through, though nothing may have been found


def of_address(address: str) -> set[str]:
    return {_hashed("address", page_key(address))} if address else set()


def of_page(item: Item, page: baps.Page | None) -> set[str]:
    """Its addresses and its text. A fetch that ended at a consent wall tells only what was asked for."""
    found = of_address(item.submitted)
    if page is None or (page.problem and item.submitted):
        return found
    found |= of_address(item.address) | {_hashed("address", key) for key in stated_keys(item.address, page.aliases)}
    return found | ({_hashed("text", " ".join(page.text.split()))} if page.text else set())


def record(library: Library, values: Mapping[int, Iterable[str]]) -> None:
    """By item. They add up: a page is still known by a text or an address that it once had."""
    rows = [Fingerprint(library=library, item_id=pk, value=value) for pk, own in values.items() for value in own]
    Fingerprint.objects.bulk_create(rows, ignore_conflicts=True)


def items_with(library: Library, values: Collection[str]) -> dict[str, list[Item]]:
    """By value, the oldest first."""
    rows = list(Fingerprint.objects.filter(library=library, value__in=values).values_list("item", "value"))
    items, found = Item.objects.in_bulk([pk for pk, _ in rows]), defaultdict(list)
    for pk, value in sorted(rows):
        if pk in items:
            found[value].append(items[pk])
    return found


def complete_pages(library: Library) -> None:
    """Those of which something is withheld. Call it outside a transaction, since it reads their originals."""
    lacking, turns = _lacking(library, Item.Kind.PAGE), Turns(library)
    corrected = list(Correction.objects.filter(kept=False).values_list("item", flat=True))
    for pages in (lacking.filter(published=False), lacking.filter(pk__in=corrected)):
        for pk in list(pages.values_list("pk", flat=True)):
            if item := Item.objects.filter(pk=pk).select_related("extraction").first():
                _complete(turns, library, pk, of_page(item, _segmented(library, item)))


def complete_images(library: Library, arrivals: dict[tuple[int, ...], set[int]], progress: Callable[[], None]) -> None:
    """Those that could be among the arrivals, of which the sorted sides and the thumbnails' lengths are given.

    A camera's photos are all of one size, and decoding them all could take an hour. So a published one is read only
    if its thumbnail is as long as an arrival's, which the same pixels give.
    """
    turns = Turns(library)
    rows = _lacking(library, Item.Kind.IMAGE).values_list("pk", "digest", "width", "height", "published")
    for pk, digest, width, height, is_published in list(rows):
        if lengths := arrivals.get(tuple(sorted([width, height]))):
            progress()
            with suppress(FileNotFoundError, PictureError):  # deleted meanwhile, or damaged on the disk
                if not is_published or storage.rendition_path(library, digest, "thumbnail").stat().st_size in lengths:
                    _complete(turns, library, pk, pixel_digests(storage.original_path(library, digest).read_bytes()))


def _lacking(library: Library, kind: Item.Kind) -> QuerySet[Item]:
    is_complete = Exists(Fingerprint.objects.filter(item=OuterRef("pk"), value=COMPLETE))
    return library.items.filter(~is_complete, kind=kind).order_by()


def _complete(turns: Turns, library: Library, pk: int, values: Iterable[str]) -> None:
    with turns.take():
        if Item.objects.filter(pk=pk).exists():
            record(library, {pk: [*values, COMPLETE]})


def _segmented(library: Library, item: Item) -> baps.Page | None:
    if not hasattr(item, "extraction"):
        return None
    try:
        return baps.segment(storage.original_path(library, item.digest).read_bytes(), item.extraction.charset or None)
    except FileNotFoundError:  # deleted or replaced meanwhile
        return None


def _hashed(kind: str, text: str) -> str:
    return hashlib.sha256(f"{kind} {text}".encode(errors="replace")).hexdigest()
