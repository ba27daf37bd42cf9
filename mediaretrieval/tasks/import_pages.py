"""Turns an upload's saved pages, bookmarks and addresses into pages, and segments stored pages again."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field

from kxsite.collections.turns import Turns
from kxsite.engine.formats.archives import Member, unpack
from kxsite.engine.formats.report import Note
from kxsite.engine.formats.text import clean
from kxsite.jobs.runner import Run
from mediaretrieval.engine import baps
from mediaretrieval.engine.addresses import AddressError, normalised, read_pasted, short_name
from mediaretrieval.engine.bookmarks import Bookmark, BookmarksError, read_bookmarks
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.models import Extraction, Item, Library, Outcome, Upload
from mediaretrieval.services import deletion, fingerprints, libraries, outcomes, storage
from mediaretrieval.services.annotations import annotate_again, layered, notes_on_held_text, notes_on_private_tags
from mediaretrieval.services.pages import MAX_PAGE_BYTES, MAX_TITLE, Copy, PageError, admit, capture, why_held

_PAGE_NAME = re.compile(r"(.+)\.x?html?", re.IGNORECASE)
# Beside "Tides.html" a browser saves "Tides_files/", with the second word in its own language.
_PARTS_FOLDER = re.compile(
    r"[_ -](?:files|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|pliki|file)/", re.IGNORECASE
)


@dataclass(frozen=True)
class Saved:
    path: str
    copy: Copy


@dataclass(frozen=True)
class Wanted:
    address: str
    title: str = ""
    tags: list[str] = field(default_factory=list)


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
        return upload.report + list(_save_all(run, upload))


def _extract_again(run: Run, library: Library, pk: int, digest: str) -> None:
    unchanged = library.items.filter(pk=pk, digest=digest)
    try:
        data = storage.original_path(library, digest).read_bytes()
    except FileNotFoundError:
        return  # deleted or replaced since the job began
    copy = Copy.of(data, unchanged.values_list("extraction__charset", flat=True).first() or "")
    with run.publishing():
        library.lock()
        if item := unchanged.filter(status__in=[Item.Status.READY, Item.Status.UNCAPTURED]).first():
            capture(item, copy)
            library.revise()
        Extraction.objects.filter(item=pk).update(version=baps.VERSION)


def _members(upload: Upload) -> Iterator[tuple[int, Member | Note]]:
    for done, file in enumerate(upload.files):
        for member in unpack(upload.folder / file["digest"], file["name"]):
            yield done, member


def _parts_folder(path: str, page_stems: set[str]) -> str:
    return next((path[: end.end()] for end in _PARTS_FOLDER.finditer(path) if path[: end.start()] in page_stems), "")


def _contents(path: str, data: bytes) -> Iterator[Saved | Wanted | Note]:
    try:
        if len(data) <= MAX_PAGE_BYTES and (bookmarks := read_bookmarks(path, data)) is not None:
            yield from _bookmarked(path, bookmarks)
        else:
            yield Saved(path, Copy.of_file(path, data))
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


def _save_all(run: Run, upload: Upload) -> Iterator[Note]:
    run.progress("Reading pages", 0)
    turns, saved_earlier = Turns(upload.library, run.publishing), outcomes.entries_done(upload)
    has_compared = False
    for place, found in enumerate(read(upload, lambda done: run.progress("Reading pages", done))):
        if isinstance(found, Note):
            yield found
        elif str(place) not in saved_earlier:
            # A curator may unpublish an old page meanwhile, which matters only if this one is to be published.
            if isinstance(found, Saved) and (upload.publish or not has_compared):
                fingerprints.complete_pages(upload.library)
                has_compared = True
            with turns.take():
                result, notes = _save_copy(upload, found) if isinstance(found, Saved) else _save_address(upload, found)
                outcomes.outcome(upload, str(place), result, notes).save()


def _save_copy(upload: Upload, saved: Saved) -> tuple[Outcome.Result, list[Note]]:
    name = saved.path.rpartition("/")[2]
    # To give the oldest first, SQLite would read the whole library rather than use the index of digests.
    duplicates = upload.library.items.filter(digest=storage.digest_of(saved.copy.data)).order_by()
    if known := min(duplicates, key=lambda duplicate: duplicate.pk, default=None):
        same = Note("repaired", saved.path, f"it has the same bytes as {known.name}, so they are one page")
        result, notes = _update(upload, known, [])
        return result, notes + ([same] if name != known.name else [])
    item = _new_page(upload, name, [])
    admit(item, saved.copy)
    upload.library.revise()
    return Outcome.Result.ADDED, [Note("repaired", saved.path, why_held(item))] if item.held_for else []


def _save_address(upload: Upload, wanted: Wanted) -> tuple[Outcome.Result, list[Note]]:
    if known := upload.library.items.filter(submitted=wanted.address).first():
        libraries.await_fetching(Item.objects.filter(pk=known.pk))
        known.refresh_from_db()
        return _update(upload, known, wanted.tags)
    deletion.make_room(upload.library, [""], wanted.address)
    item = _new_page(upload, short_name(wanted.address), wanted.tags)
    item.submitted, item.title, item.status = wanted.address, wanted.title[:MAX_TITLE], Item.Status.WAITING
    item.save()
    return Outcome.Result.ADDED, notes_on_private_tags(item.name, [Annotation(tags=wanted.tags)])


def _new_page(upload: Upload, name: str, tags: list[str]) -> Item:
    annotation = asdict(layered(Annotation(tags=tags), [], Annotation(**upload.for_all)))
    return Item(
        library=upload.library,
        kind=Item.Kind.PAGE,
        name=name,
        last_upload=upload,
        published=upload.publish,
        imported={"annotation": annotation},
        **annotation,
    )


def _update(upload: Upload, item: Item, tags: list[str]) -> tuple[Outcome.Result, list[Note]]:
    if not upload.publish and Item.objects.without_content().filter(pk=item.pk).exists():
        item.published = False  # visitors have yet to see it, and this upload may get it its content
    before, is_held = (item.description, item.tags), item.published and not upload.publish
    annotate = notes_on_held_text if is_held else annotate_again
    notes = annotate(item, [Annotation(tags=tags)], Annotation(**upload.for_all))
    item.last_upload = upload
    item.save()
    if before == (item.description, item.tags):
        return Outcome.Result.UNCHANGED, notes
    upload.library.revise()
    return Outcome.Result.UPDATED, notes
