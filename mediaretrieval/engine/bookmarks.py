"""The bookmarks that browsers and reading lists export: in Netscape's format, or as a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from bs4 import BeautifulSoup, NavigableString, Tag
from bs4.builder import LXMLTreeBuilder  # type: ignore[attr-defined]  # bs4 registers it at import

from kxsite.engine.formats.table_reader import TABLE_SUFFIXES, TableError, read_table
from kxsite.engine.text.words import folded
from mediaretrieval.engine.baps.markup import decode, parse

MAX_BOOKMARKS = 200_000  # the parsed tree takes some 3 KB for each

_DOCTYPE = re.compile(r"\s*+(?:<!--.*?-->\s*+)*+<!doctype\s+netscape-bookmark-file-1", re.IGNORECASE | re.DOTALL)
# Folders that the browser made say nothing of what is in them.
_BUILT_IN = frozenset({"personal_toolbar_folder", "unfiled_bookmarks_folder"})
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
    for link, folders in _links(BeautifulSoup(markup, builder=_ShallowBuilder)):
        yield Bookmark(str(link.get("href", "")), _name(link), [*folders, *str(link.get("tags", "")).split(",")])


def _links(soup: BeautifulSoup) -> Iterator[tuple[Tag, list[str]]]:
    """Each link with the folders around it. A folder is a <dl>, named by the <h3> before it."""
    folders: list[str] = []
    depths = {id(soup): 0}  # by identity, since hashing a tag serialises all that it holds
    heading = ""
    for tag in soup.find_all(True):
        del folders[depths[id(tag.parent)] :]
        if tag.name == "h3":
            heading = _name(tag) if _BUILT_IN.isdisjoint(tag.attrs) else ""
        elif tag.name == "dl":
            folders.append(heading)
            heading = ""
        elif tag.name == "a":
            yield tag, folders.copy()
        depths[id(tag)] = len(folders)


def _name(tag: Tag) -> str:
    """A tag that was left open holds the entries after it, which are no part of its name."""
    own = takewhile(lambda node: not (isinstance(node, Tag) and node.name in ("a", "h3", "dl")), tag.descendants)
    return " ".join("".join(str(node) for node in own if type(node) is NavigableString).split())


class _ShallowBuilder(LXMLTreeBuilder):
    """Limits the depth as for any page. Beautiful Soup and libxml2 both take quadratic time over deep nesting."""

    @property
    def open_tags(self) -> list[str]:
        return [tag.name for tag in self.soup.tagStack[1:]] if self.soup else []

    def feed(self, markup: Any) -> None:
        parse(markup, self)
