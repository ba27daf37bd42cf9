"""Give a page its copy, and the blocks that were found in it."""

import io
from dataclasses import asdict, dataclass
from functools import partial

from django.db import transaction

from kxsite.files import originals
from kxsite.jobs.running import Run
from mediaretrieval import curating, pages, storage
from mediaretrieval.collecting.addresses import MAX_ADDRESS_BYTES
from mediaretrieval.editing.drafts import lock
from mediaretrieval.images.annotation import clean
from mediaretrieval.models import Extraction, Item, Library

MAX_PAGE_BYTES = 50_000_000
MAX_TITLE = 300


class PageError(Exception):
    """Why some bytes cannot serve as a page, in words for a curator."""


@dataclass(frozen=True)
class Copy:
    data: bytes
    charset: str  # as its server named it
    page: pages.Page

    @classmethod
    def of(cls, data: bytes, charset: str = "") -> "Copy":
        return cls(data, charset, pages.segment(data, charset or None))

    @classmethod
    def of_file(cls, name: str, data: bytes) -> "Copy":
        if len(data) > MAX_PAGE_BYTES:
            raise PageError(f"it is larger than the limit of {MAX_PAGE_BYTES // 10**6} MB")
        if not data.strip():
            raise PageError("it is empty")
        if not (pages.is_html(data) or name.lower().endswith((".html", ".htm")) and b"\0" not in data):
            raise PageError("it is not a web page; save the page as HTML")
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
    item.save()
    blocks = [asdict(block) | {"text": clean(block.text)} for block in copy.page.blocks]
    Extraction(item=item, version=pages.VERSION, charset=copy.charset, blocks=blocks).save()
    if earlier != item.digest:
        transaction.on_commit(partial(storage.remove_unused, library, earlier))


def replace_copy(page: Item, name: str, data: bytes) -> None:
    """Put a saved copy in the place of what a page holds. Its tags, corrections and history stay."""
    copy = Copy.of_file(name, data)
    if copy.page.problem:
        raise PageError(f"its content is missing too: {copy.page.problem}")
    with transaction.atomic():
        lock(page.library_id)
        page.refresh_from_db()
        if twin := page.library.items.filter(digest=storage.digest_of(data)).exclude(pk=page.pk).first():
            raise PageError(f"it is in this library already, as {twin.name}")
        page.address = page.submitted  # a fetch may have ended at the address of a consent wall
        capture(page, copy)
        curating.changed(page.library)


def extract_again(run: Run, library: Library) -> None:
    """The job that segments the stored copies anew once the segmenter has changed."""
    stale = list(library.items.filter(extraction__version__lt=pages.VERSION).values_list("pk", "digest"))
    with curating.indexing_afterwards(library):
        for done, (pk, digest) in enumerate(stale):
            run.progress("Reading the pages again", done / len(stale))
            _extract_again(run, library, pk, digest)


def _extract_again(run: Run, library: Library, pk: int, digest: str) -> None:
    unchanged = library.items.filter(pk=pk, digest=digest)
    try:
        data = storage.original_path(library, digest).read_bytes()
    except FileNotFoundError:
        return  # deleted or replaced since the job began
    copy = Copy.of(data, unchanged.values_list("extraction__charset", flat=True).first() or "")
    with run.publishing():
        lock(library.pk)
        if item := unchanged.filter(status__in=[Item.Status.READY, Item.Status.UNCAPTURED]).first():
            capture(item, copy)
            curating.revise(library)
        Extraction.objects.filter(item=pk).update(version=pages.VERSION)
