"""Give a page its copy, and the blocks that were found in it."""

import io
from dataclasses import asdict, dataclass
from functools import partial

from django.db import transaction

from kxsite.engine.formats import originals
from kxsite.engine.formats.text import clean
from mediaretrieval.engine import baps
from mediaretrieval.engine.addresses import MAX_ADDRESS_BYTES
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.models import Correction, Extraction, Item
from mediaretrieval.services import deletion, fingerprints, libraries, storage
from mediaretrieval.services.annotations import annotate_again

MAX_PAGE_BYTES = 50_000_000
MAX_TITLE = 300


class PageError(Exception):
    """Why some bytes cannot serve as a page, in words for a curator."""


@dataclass(frozen=True)
class Copy:
    data: bytes
    charset: str  # as its server named it
    page: baps.Page

    @classmethod
    def of(cls, data: bytes, charset: str = "") -> "Copy":
        return cls(data, charset, baps.segment(data, charset or None))

    @classmethod
    def of_file(cls, name: str, data: bytes) -> "Copy":
        if len(data) > MAX_PAGE_BYTES:
            raise PageError(f"it is larger than the limit of {MAX_PAGE_BYTES // 10**6} MB")
        if not data.strip():
            raise PageError("it is empty")
        if not (baps.is_html(data) or name.lower().endswith((".html", ".htm")) and b"\0" not in data):
            raise PageError("it is not a web page; save the page as HTML or MHTML")
        return cls.of(data)


def capture(item: Item, copy: Copy) -> None:
    """Save the item with this copy. Hold the library's lock, and tell the library of the change afterwards."""
    library, earlier = item.library, item.digest
    item.digest = originals.store(storage.originals_folder(library), item.name, io.BytesIO(copy.data)).digest
    item.title = clean(copy.page.title)[:MAX_TITLE] or item.title
    if not item.address and len(copy.page.address.encode()) <= MAX_ADDRESS_BYTES:
        item.address = clean(copy.page.address)
    item.status = Item.Status.UNCAPTURED if copy.page.problem else Item.Status.READY
    item.problem = copy.page.problem
    annotate_again(item, [Annotation(credit=clean(copy.page.author), date=copy.page.date)], Annotation())
    deletion.make_room(library, [item.digest], item.submitted)
    item.save()
    blocks = [asdict(block) | {"text": clean(block.text)} for block in copy.page.blocks]
    Extraction(item=item, version=baps.VERSION, charset=copy.charset, blocks=blocks).save()
    fingerprints.record(library, {item.pk: [*fingerprints.of_page(item, copy.page), fingerprints.COMPLETE]})
    _withhold_dropped_author(item)
    if earlier != item.digest:
        transaction.on_commit(partial(storage.remove_unused, library, earlier))


def admit(item: Item, copy: Copy) -> None:
    """Capture a copy that has just arrived. What curators withheld of its other copies is withheld of it too.

    Call `fingerprints.complete_pages` before the transaction.
    """
    capture(item, copy)
    found = fingerprints.items_with(item.library, fingerprints.of_page(item, copy.page))
    others = {other.pk: other for same in found.values() for other in same if other.status != Item.Status.DUPLICATE}
    others.pop(item.pk, None)
    if item.published and (withheld := next((other for other in others.values() if not other.published), None)):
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
    copy = Copy.of_file(name, data)
    if copy.page.problem:
        raise PageError(f"its content is missing too: {copy.page.problem}")
    fingerprints.complete_pages(page.library)
    with transaction.atomic():
        page.library.lock()
        page.refresh_from_db()
        if duplicate := page.library.items.filter(digest=storage.digest_of(data)).exclude(pk=page.pk).first():
            raise PageError(f"it is in this library already, as {duplicate.name}")
        page.address = page.submitted  # a fetch may have ended at the address of a consent wall
        admit(page, copy)
        libraries.changed(page.library, [page.pk])
        libraries.redact(page.library, Item.objects.filter(pk=page.pk))
