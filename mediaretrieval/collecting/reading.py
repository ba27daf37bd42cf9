"""Sort what an upload holds into saved pages and addresses to fetch."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from kxsite.files.report import Note
from kxsite.files.unpacking import Member, unpack
from mediaretrieval.collecting.addresses import AddressError, read_pasted, tidy
from mediaretrieval.collecting.capturing import MAX_PAGE_BYTES, Copy, PageError
from mediaretrieval.images.annotation import clean
from mediaretrieval.models import Upload
from mediaretrieval.pages.bookmarks import Bookmark, read_bookmarks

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


def _members(upload: Upload) -> Iterator[tuple[int, Member | Note]]:
    for done, file in enumerate(upload.files):
        for member in unpack(upload.folder / file["digest"], file["name"]):
            yield done, member


def _parts_folder(path: str, page_stems: set[str]) -> str:
    return next((path[: end.end()] for end in _PARTS_FOLDER.finditer(path) if path[: end.start()] in page_stems), "")


def _contents(path: str, data: bytes) -> Iterator[Saved | Wanted | Note]:
    if len(data) <= MAX_PAGE_BYTES and (bookmarks := read_bookmarks(data)) is not None:
        yield from _bookmarked(path, bookmarks)
        return
    try:
        yield Saved(path, Copy.of_file(path, data))
    except PageError as error:
        yield Note("skipped", path, str(error))


def _bookmarked(path: str, bookmarks: list[Bookmark]) -> Iterator[Wanted | Note]:
    if not bookmarks:
        yield Note("skipped", path, "it is a bookmark export without any bookmarks")
    for bookmark in bookmarks:
        try:
            yield Wanted(tidy(clean(bookmark.url)), clean(bookmark.title), bookmark.tags)
        except AddressError as error:
            yield Note("skipped", path, str(error))
