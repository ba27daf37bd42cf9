"""The bookmarks that browsers and reading lists export: in Netscape's format, or as a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kxsite.engine.formats.table_reader import TABLE_SUFFIXES, TableError, read_table
from kxsite.engine.text.words import folded
from mediaretrieval.engine.baps.markup import decode, parse

MAX_BOOKMARKS = 200_000

_DOCTYPE = re.compile(r"\s*+(?:<!--.*?-->\s*+)*+<!doctype\s+netscape-bookmark-file-1", re.IGNORECASE | re.DOTALL)
# Folders that the browser made say nothing of what is in them.
_BUILT_IN = frozenset({"personal_toolbar_folder", "unfiled_bookmarks_folder"})
_ENTRIES = ("a", "h3", "dl")
_BUILT_IN_LISTS = frozenset({"unread", "archive", "starred", "unsorted"})
# The headings of each field, folded, the surest first.
_HEADINGS = {
    "url": ["url", "href", "link", "address", "uri", "web address"],
    "title": ["title", "name"],
    "tags": ["tags", "tag", "labels", "document tags", "keywords"],
    "folder": ["folder", "folders", "collection", "category"],
}
_TOO_MANY = f"it holds more than {MAX_BOOKMARKS:,} bookmarks; export its folders separately"


class BookmarksError(Exception):
    """Why an export cannot be read, in words for a curator."""


@dataclass(frozen=True)
class Bookmark:
    url: str  # as written, so it may be a bookmarklet or another scheme that cannot be fetched
    title: str
    tags: list[str]


def read_bookmarks(name: str, data: bytes) -> list[Bookmark] | None:
    """Each address once, tagged with its folders and its own tags. None if the file is no bookmark export."""
    if name.lower().endswith(TABLE_SUFFIXES):
        return _merged(_in_table(name, data))
    markup = decode(data)
    return _merged(_in_markup(markup)) if _DOCTYPE.match(markup) else None


def _merged(bookmarks: Iterable[Bookmark]) -> list[Bookmark]:
    titles: dict[str, str] = {}
    tags: dict[str, dict[str, None]] = {}
    for bookmark in bookmarks:
        if url := bookmark.url.strip():
            titles[url] = titles.get(url) or bookmark.title
            tags.setdefault(url, {}).update(dict.fromkeys(filter(None, map(str.strip, bookmark.tags))))
    return [Bookmark(url, title, list(tags[url])) for url, title in titles.items()]


def _in_table(name: str, data: bytes) -> Iterator[Bookmark]:
    try:
        table = read_table(name, data, is_header=lambda cells: "url" in _columns(cells))
    except TableError as error:
        raise BookmarksError(str(error)) from error
    columns = _columns(table.header)
    if "url" not in columns:
        raise BookmarksError("a table of bookmarks needs a column with the heading “url”")
    if len(table.rows) > MAX_BOOKMARKS:
        raise BookmarksError(_TOO_MANY)
    for row in table.rows:
        url, title, tags, folder = (row.cells[columns[field]] if field in columns else "" for field in _HEADINGS)
        folders = [] if folder.lower() in _BUILT_IN_LISTS else folder.split("/")
        yield Bookmark(url, "" if title == url else title, [*folders, *_tags(tags)])


def _columns(header: list[str]) -> dict[str, int]:
    places = {folded(heading): place for place, heading in enumerate(header)}
    return {field: places[name] for field, names in _HEADINGS.items() for name in reversed(names) if name in places}


def _tags(cell: str) -> list[str]:
    """Services write them as `birds|sea`, `birds, sea` or `["birds", "sea"]`."""
    if cell.startswith("[") and cell.endswith("]"):
        return [tag.strip(" \"'") for tag in cell[1:-1].split(",")]
    return cell.split(next((mark for mark in "|;" if mark in cell), ","))


def _in_markup(markup: str) -> Iterator[Bookmark]:
    # The format never closes these, and an HTML parser would end folders early or nest entries to mend that.
    markup = re.sub(r"</?(?:dt|dd|p)>", "", markup, flags=re.IGNORECASE)
    if markup.count("<") > 2 * MAX_BOOKMARKS:
        raise BookmarksError(_TOO_MANY)
    reader = _LinkReader()
    parse(markup, reader)
    for attributes, name, folders in reader.links:
        yield Bookmark(attributes.get("href", ""), _joined(name), [*folders, *attributes.get("tags", "").split(",")])


def _joined(pieces: list[str]) -> str:
    return " ".join("".join(pieces).split())


class _LinkReader:
    """Gathers each link with the folders around it. A folder is a <dl>, named by the <h3> before it."""

    def __init__(self) -> None:
        self.open_tags: list[str] = []
        self.links: list[tuple[dict[str, str], list[str], list[str]]] = []  # attributes, pieces of the name, folders
        self._folders: list[str] = []
        self._heading: list[str] = []
        self._name: list[str] = []  # where text now goes

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.open_tags.append(tag)
        if tag in _ENTRIES:
            self._name = []  # a tag that was left open holds the entries after it, which are no part of its name
        if tag == "a":
            self.links.append((attributes, self._name, self._folders))
        elif tag == "h3":
            self._heading = self._name if _BUILT_IN.isdisjoint(attributes) else []
        elif tag == "dl":
            self._folders, self._heading = [*self._folders, _joined(self._heading)], []

    def data(self, text: str) -> None:
        if self.open_tags[-1:] not in (["script"], ["style"]):
            self._name.append(text)

    def end(self, tag: str) -> None:
        self.open_tags.pop()
        if tag in _ENTRIES:
            self._name = []
        if tag == "dl":
            self._folders = self._folders[:-1]

    def close(self) -> None:
        pass
