"""The bookmark file that browsers and bookmarking services export (Netscape's format)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from bs4 import BeautifulSoup, NavigableString, Tag
from bs4.builder import LXMLTreeBuilder  # type: ignore[attr-defined]  # bs4 registers it at import

from mediaretrieval.engine.baps.markup import decode, parse

MAX_BOOKMARKS = 200_000  # the parsed tree takes some 3 KB for each

_DOCTYPE = re.compile(r"\s*+(?:<!--.*?-->\s*+)*+<!doctype\s+netscape-bookmark-file-1", re.IGNORECASE | re.DOTALL)
# Folders that the browser made say nothing of what is in them.
_BUILT_IN = frozenset({"personal_toolbar_folder", "unfiled_bookmarks_folder"})


class TooManyBookmarksError(Exception):
    """In words for a curator."""


@dataclass(frozen=True)
class Bookmark:
    url: str  # as written, so it may be a bookmarklet or another scheme that cannot be fetched
    title: str
    tags: list[str]


def read_bookmarks(data: bytes) -> list[Bookmark] | None:
    """Each address once, tagged with its folders and its own tags. None if the file is no bookmark export."""
    markup = decode(data)
    if not _DOCTYPE.match(markup):
        return None
    # The format never closes these, and an HTML parser would end folders early or nest entries to mend that.
    markup = re.sub(r"</?(?:dt|dd|p)>", "", markup, flags=re.IGNORECASE)
    if markup.count("<") > 2 * MAX_BOOKMARKS:
        raise TooManyBookmarksError(f"it holds more than {MAX_BOOKMARKS:,} bookmarks; export its folders separately")
    titles: dict[str, str] = {}
    tags: dict[str, dict[str, None]] = {}
    for link, folders in _links(BeautifulSoup(markup, builder=_ShallowBuilder)):
        if url := str(link.get("href", "")).strip():
            titles[url] = titles.get(url) or _name(link)
            own = map(str.strip, str(link.get("tags", "")).split(","))
            tags.setdefault(url, {}).update(dict.fromkeys(filter(None, [*folders, *own])))
    return [Bookmark(url, title, list(tags[url])) for url, title in titles.items()]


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
