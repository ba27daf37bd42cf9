"""The job that fetches a library's waiting pages."""

import time
from collections import Counter
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Q

from kxsite.engine.formats.text import clean
from kxsite.engine.http.failures import FetchError
from kxsite.engine.http.fetcher import Fetcher
from kxsite.jobs.runner import Run
from mediaretrieval import jobs
from mediaretrieval.engine import baps
from mediaretrieval.engine.images.annotation import distinct_tags
from mediaretrieval.models import Item, Library
from mediaretrieval.services import fingerprints, libraries, revisions, storage
from mediaretrieval.services.pages import MAX_PAGE_BYTES, PageCopy, admit

PAUSE_SECONDS = 1.0
PUBLISH_SECONDS = 30
HTML_TYPES = ("text/html", "application/xhtml+xml")


def fetch_waiting(run: Run, library: Library) -> None:
    """A page that cannot be had fails nothing: its row says why."""
    waiting = _taking_turns(list(library.items.filter(status=Item.Status.WAITING).values_list("pk", "submitted")))
    published_at = time.monotonic()
    fetcher = Fetcher(settings.FETCH_NETWORKS, PAUSE_SECONDS, max_bytes=MAX_PAGE_BYTES, obeys_robots=True)
    with fetcher, libraries.indexing_afterwards(library):
        for done, (pk, address) in enumerate(waiting):
            run.progress("Fetching pages", done / len(waiting))
            _fetch(run, library, fetcher, pk, address)
            if time.monotonic() > published_at + PUBLISH_SECONDS:
                jobs.INDEX.enqueue(library)
                published_at = time.monotonic()


def _taking_turns(waiting: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Each site's first page, then each one's second, so that one site's pause is spent on the others."""
    seen: Counter[str | None] = Counter()
    turns = {}
    for pk, address in waiting:
        host = urlsplit(address).hostname
        turns[pk] = seen[host] = seen[host] + 1
    return sorted(waiting, key=lambda page: turns[page[0]])


def _fetch(run: Run, library: Library, fetcher: Fetcher, pk: int, address: str) -> None:
    still_waiting = library.items.filter(pk=pk, status=Item.Status.WAITING)  # not deleted, nor given a saved copy
    if not still_waiting.exists():
        return
    try:
        final_address, copy = _download(fetcher, address)
    except FetchError as error:
        with run.publishing():
            still_waiting.update(status=Item.Status.FAILED, problem=clean(str(error)))
        return
    fingerprints.complete_pages(library)
    with run.publishing():
        library.lock()
        if item := still_waiting.first():
            item.address = final_address
            revisions.revise(library, [item.pk, _keep(item, copy).pk])


def _download(fetcher: Fetcher, address: str) -> tuple[str, PageCopy]:
    fetched = fetcher.fetch(address)
    if fetched.content_type not in HTML_TYPES and not baps.is_html(fetched.data):
        raise FetchError(f"it is not a web page but {fetched.content_type[:80] or 'some other file'}")
    return fetched.url, PageCopy.of(fetched.data, clean(fetched.charset or ""))


def _keep(item: Item, copy: PageCopy) -> Item:
    """Addresses that lead to one page make one result, which has the tags of them all. Returns that."""
    same = Q(address=item.address) & ~Q(submitted="") | Q(digest=storage.digest_of(copy.data))
    peers = item.library.items.filter(same, status=Item.Status.READY).order_by("-published", "pk")
    if not item.published:  # its tags are held back with it
        peers = peers.filter(published=False)
    if copy.page.problem or (first := peers.first()) is None:
        admit(item.library, [(item, copy)])
        return item
    first.tags = distinct_tags([*first.tags, *item.tags])
    first.save(update_fields=["tags"])
    fingerprints.record(item.library, {first.pk: fingerprints.of_page(item, copy.page)})
    item.status, item.problem, item.duplicate_of = Item.Status.DUPLICATE, f"it is the same page as {first.name}", first
    item.save()
    return first
