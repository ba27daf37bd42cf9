"""Give a page its copy, and the blocks that were found in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from django.db import transaction

from kxsite.engine.formats.text import clean
from mediaretrieval.engine import baps
from mediaretrieval.engine.addresses import MAX_ADDRESS_BYTES
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.models import Correction, Extraction, Item, Library
from mediaretrieval.services import deletion, fingerprints, libraries, storage
from mediaretrieval.services.annotations import annotate_again

MAX_PAGE_BYTES = 50_000_000
MAX_TITLE = 300


class PageError(Exception):
    """Why some bytes cannot serve as a page, in words for a curator."""


@dataclass(frozen=True)
class PageCopy:
    data: bytes
    charset: str  # as its server named it
    page: baps.Page

    @classmethod
    def of(cls, data: bytes, charset: str = "") -> "PageCopy":
        return cls(data, charset, baps.segment(data, charset or None))

    @classmethod
    def of_file(cls, name: str, data: bytes) -> "PageCopy":
        if len(data) > MAX_PAGE_BYTES:
            raise PageError(f"it is larger than the limit of {MAX_PAGE_BYTES // 10**6} MB")
        if not data.strip():
            raise PageError("it is empty")
        if not (baps.is_html(data) or name.lower().endswith((".html", ".htm")) and b"\0" not in data):
            raise PageError("it is not a web page; save the page as HTML or MHTML")
        return cls.of(data)


def capture(library: Library, pages: Sequence[tuple[Item, PageCopy]], stored_in: Path | None = None) -> None:
    """Save each item with its copy. Hold the library's lock, and tell the library of the change afterwards."""
    earlier = {item.pk: item.digest for item, _ in pages if item.pk}
    for item, copy in pages:
        item.digest = storage.keep_original(library, copy.data, stored_in)
        _describe(item, copy.page)
    deletion.make_room(library, [(item.digest, item.submitted) for item, _ in pages])
    Item.objects.bulk_create([item for item, _ in pages if not item.pk])
    Extraction.objects.filter(item__in=earlier).delete()
    Extraction.objects.bulk_create(_extraction(item, copy) for item, copy in pages)
    taken = {item.pk: [*fingerprints.of_page(item, copy.page), fingerprints.COMPLETE] for item, copy in pages}
    fingerprints.record(library, taken)
    for item in (item for item, _ in pages if item.pk in earlier):
        item.save()
        _withhold_dropped_author(item)
        if earlier[item.pk] != item.digest:
            transaction.on_commit(partial(storage.remove_unused, library, earlier[item.pk]))


def admit(library: Library, pages: Sequence[tuple[Item, PageCopy]], stored_in: Path | None = None) -> None:
    """Capture copies that have just arrived. What curators withheld of their other copies is withheld of them too.

    Call `fingerprints.complete_pages` before the transaction.
    """
    capture(library, pages, stored_in)
    values = [fingerprints.of_page(item, copy.page) for item, copy in pages]
    found, arrived = fingerprints.items_with(library, set().union(*values)), {item.pk: item for item, _ in pages}
    for (item, copy), own in zip(pages, values, strict=True):
        # One that has arrived with it may have been held back since its row was read.
        same = {other.pk: arrived.get(other.pk, other) for value in sorted(own) for other in found[value]}
        if others := [other for other in same.values() if other is not item and other.status != Item.Status.DUPLICATE]:
            _withhold_like(others, item, copy)


def _describe(item: Item, page: baps.Page) -> None:
    item.title = clean(page.title)[:MAX_TITLE] or item.title
    if not item.address and len(page.address.encode()) <= MAX_ADDRESS_BYTES:
        item.address = clean(page.address)
    item.status = Item.Status.UNCAPTURED if page.problem else Item.Status.READY
    item.problem = page.problem
    annotate_again(item, [Annotation(credit=clean(page.author), date=page.date)], Annotation())


def _extraction(item: Item, copy: PageCopy) -> Extraction:
    blocks = [vars(block) | {"text": clean(block.text)} for block in copy.page.blocks]
    return Extraction(item=item, version=baps.VERSION, charset=copy.charset, blocks=blocks)


def _withhold_like(others: list[Item], item: Item, copy: PageCopy) -> None:
    if item.published and (withheld := next((other for other in others if not other.published), None)):
        item.published, item.held_for = False, withheld.name
        item.save(update_fields=["published", "held_for"])
    kept = {block.key for block in copy.page.blocks if block.kept}
    dropped = Correction.objects.filter(item__in=others, kept=False).values_list("key", "excerpt")
    inherited = [Correction(item=item, key=key, excerpt=excerpt, kept=False) for key, excerpt in dropped if key in kept]
    Correction.objects.bulk_create(inherited, ignore_conflicts=True)
    if inherited:
        _withhold_dropped_author(item)


def _withhold_dropped_author(item: Item) -> None:
    """A name that a curator dropped from the text must not come back through the page's metadata."""
    if item.credit and item.corrections.filter(kept=False, excerpt__icontains=item.credit).exists():
        item.credit = ""
        item.save(update_fields=["credit"])


def why_held(page: Item) -> str:
    is_held = page.held_for and not page.published
    return f"it seems to be the same page as the unpublished {page.held_for}, so it was held back" if is_held else ""


def replace_copy(page: Item, name: str, data: bytes) -> None:
    """Put a saved copy in the place of what a page holds. Its tags, corrections and history stay."""
    copy = PageCopy.of_file(name, data)
    if copy.page.problem:
        raise PageError(f"its content is missing too: {copy.page.problem}")
    fingerprints.complete_pages(page.library)
    with transaction.atomic():
        page.library.lock()
        page.refresh_from_db()
        if duplicate := page.library.items.filter(digest=storage.digest_of(data)).exclude(pk=page.pk).first():
            raise PageError(f"it is in this library already, as {duplicate.name}")
        page.address = page.submitted  # a fetch may have ended at the address of a consent wall
        admit(page.library, [(page, copy)])
        libraries.changed(page.library, [page.pk])
        libraries.redact(page.library, Item.objects.filter(pk=page.pk))
