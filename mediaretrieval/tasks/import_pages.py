"""Turns an upload's saved pages, bookmarks and addresses into pages, and segments stored pages again."""

import io
import re
from collections.abc import Callable, Iterable, Iterator

from kxsite.collections.turns import Turns
from kxsite.engine.formats import originals
from kxsite.engine.formats.archives import Member, unpack
from kxsite.engine.formats.report import Note
from kxsite.engine.formats.text import clean
from kxsite.jobs.runner import Run
from mediaretrieval.engine import baps
from mediaretrieval.engine.addresses import AddressError, normalised, read_pasted
from mediaretrieval.engine.bookmarks import Bookmark, BookmarksError, read_bookmarks
from mediaretrieval.models import Extraction, Item, Library, Upload
from mediaretrieval.services import fingerprints, libraries, outcomes, revisions, storage
from mediaretrieval.services.pages import MAX_PAGE_BYTES, PageCopy, PageError, capture
from mediaretrieval.tasks.save_pages import Saved, Wanted, save

PAGES_PER_TRANSACTION = 100
BYTES_PER_TRANSACTION = 5_000_000
_PAGE_NAME = re.compile(r"(.+)\.x?html?", re.IGNORECASE)
# Beside "Tides.html" a browser saves "Tides_files/", with the second word in its own language.
_PARTS_FOLDER = re.compile(
    r"[_ -](?:files|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|pliki|file)/", re.IGNORECASE
)


def extract_again(run: Run, library: Library) -> None:
    """The job that segments the stored copies anew once the segmenter has changed."""
    stale = list(library.items.filter(extraction__version__lt=baps.VERSION).values_list("pk", "digest"))
    with libraries.indexing_afterwards(library):
        for done, (pk, digest) in enumerate(stale):
            run.progress("Reading the pages again", done / len(stale))
            _extract_again(run, library, pk, digest)


def read(upload: Upload, progress: Callable[[float], None]) -> Iterator[Saved | Wanted | Note]:
    for found in read_pasted(upload.addresses):
        yield found if isinstance(found, Note) else Wanted(found)
    # A page may come after its parts, and the upload is not held in memory, so it is gone through twice.
    names = (member.name for _, member in _members(upload) if isinstance(member, Member))
    stems = {match[1] for name in names if (match := _PAGE_NAME.fullmatch(name))}
    noted = set()
    for done, member in _members(upload):
        if isinstance(member, Note):
            yield member
            continue
        progress((done + member.position) / len(upload.files))
        if not (folder := _parts_folder(member.name, stems)):
            yield from _contents(clean(member.name), member.data)
        elif folder not in noted:
            noted.add(folder)
            yield Note("skipped", clean(folder), "it holds the pictures, scripts and frames of a saved page")


def import_pages(run: Run, upload: Upload) -> list[Note]:
    with libraries.indexing_afterwards(upload.library):
        return upload.report + _save_all(run, upload)


def _extract_again(run: Run, library: Library, pk: int, digest: str) -> None:
    unchanged = library.items.filter(pk=pk, digest=digest)
    try:
        data = storage.original_path(library, digest).read_bytes()
    except FileNotFoundError:
        return  # deleted or replaced since the job began
    copy = PageCopy.of(data, unchanged.values_list("extraction__charset", flat=True).first() or "")
    with run.publishing():
        library.lock()
        if item := unchanged.filter(status__in=[Item.Status.READY, Item.Status.UNCAPTURED]).first():
            capture(library, [(item, copy)])
            revisions.revise(library, [pk])
        Extraction.objects.filter(item=pk).update(version=baps.VERSION)


def _members(upload: Upload) -> Iterator[tuple[int, Member | Note]]:
    folder = upload.folder
    for done, file in enumerate(upload.files):
        for member in unpack(folder / file["digest"], file["name"]):
            yield done, member


def _parts_folder(path: str, page_stems: set[str]) -> str:
    return next((path[: end.end()] for end in _PARTS_FOLDER.finditer(path) if path[: end.start()] in page_stems), "")


def _contents(path: str, data: bytes) -> Iterator[Saved | Wanted | Note]:
    try:
        if len(data) <= MAX_PAGE_BYTES and (bookmarks := read_bookmarks(path, data)) is not None:
            yield from _bookmarked(path, bookmarks)
        else:
            yield Saved(path, PageCopy.of_file(path, data))
    except (PageError, BookmarksError) as error:
        yield Note("skipped", path, str(error))


def _bookmarked(path: str, bookmarks: list[Bookmark]) -> Iterator[Wanted | Note]:
    if not bookmarks:
        yield Note("skipped", path, "it is a bookmark export without any bookmarks")
    for bookmark in bookmarks:
        try:
            yield Wanted(normalised(clean(bookmark.url)), clean(bookmark.title), bookmark.tags)
        except AddressError as error:
            yield Note("skipped", path, str(error))


def _save_all(run: Run, upload: Upload) -> list[Note]:
    run.progress("Reading pages", 0)
    turns, saved_earlier = Turns(upload.library, run.publishing), outcomes.entries_done(upload)
    received, notes = {file["digest"] for file in upload.files}, []

    def unsaved() -> Iterator[tuple[str, Saved | Wanted]]:
        for place, found in enumerate(read(upload, lambda done: run.progress("Reading pages", done))):
            if isinstance(found, Note):
                notes.append(found)
            elif str(place) not in saved_earlier:
                yield str(place), found

    for entries in _in_batches(unsaved()):
        if copies := [entry for entry in entries.values() if isinstance(entry, Saved)]:
            _store(upload, [saved for saved in copies if saved.key not in received])
            fingerprints.complete_pages(upload.library)  # each time, as a curator may unpublish an old page meanwhile
        with turns.take():
            save(upload, entries)
    return notes


def _in_batches(entries: Iterable[tuple[str, Saved | Wanted]]) -> Iterator[dict[str, Saved | Wanted]]:
    """An entry that comes again begins a new batch, so that it finds the item that was made of the first."""
    batch: dict[str, tuple[str, Saved | Wanted]] = {}
    size = 0
    for place, entry in entries:
        if entry.key in batch or len(batch) >= PAGES_PER_TRANSACTION or size > BYTES_PER_TRANSACTION:
            yield dict(batch.values())
            batch, size = {}, 0
        batch[entry.key] = place, entry
        size += len(entry.copy.data) if isinstance(entry, Saved) else 0
    if batch:
        yield dict(batch.values())


def _store(upload: Upload, unpacked: list[Saved]) -> None:
    """Beside the upload's files, so that the disk is not waited for under the library's lock."""
    for saved in unpacked:
        originals.store(upload.folder, saved.path, io.BytesIO(saved.copy.data), durably=False)
    originals.sync(upload.folder / saved.key for saved in unpacked)
