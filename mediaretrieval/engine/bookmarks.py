"""The bookmark file that browsers and bookmarking services export (Netscape's format)."""

import re
from dataclasses import dataclass

from mediaretrieval.engine.baps.markup import decode, parse

_DOCTYPE = re.compile(r"\s*+(?:<!--.*?-->\s*+)*+<!doctype\s+netscape-bookmark-file-1", re.IGNORECASE | re.DOTALL)
# Folders that the browser made say nothing of what is in them.
_BUILT_IN = frozenset({"personal_toolbar_folder", "unfiled_bookmarks_folder"})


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
    reader = _BookmarkReader()
    # The format never closes these, and an HTML parser would end folders early or nest entries to mend that.
    parse(re.sub(r"</?(?:dt|dd|p)>", "", markup, flags=re.IGNORECASE), reader)
    return [Bookmark(url, reader.titles[url], list(tags)) for url, tags in reader.tags.items()]


class _BookmarkReader:
    def __init__(self) -> None:
        self.open_tags: list[str] = []
        self.titles: dict[str, str] = {}
        self.tags: dict[str, dict[str, None]] = {}
        self._folders: list[str] = []
        self._next_folder = ""
        self._attributes: dict[str, str] = {}
        self._text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.open_tags.append(tag)
        if tag == "dl":
            self._folders.append(self._next_folder)
            self._next_folder = ""
        elif tag in ("a", "h3"):
            self._attributes, self._text = attributes, []

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        self.open_tags.pop()
        if tag == "dl":
            self._folders.pop()
        elif tag == "h3":
            self._next_folder = self._name() if _BUILT_IN.isdisjoint(self._attributes) else ""
        elif tag == "a" and (url := self._attributes.get("href", "").strip()):
            tags = [*self._folders, *map(str.strip, self._attributes.get("tags", "").split(","))]
            self.titles[url] = self.titles.get(url) or self._name()
            self.tags.setdefault(url, {}).update(dict.fromkeys(filter(None, tags)))

    def close(self) -> None:
        """The parser calls this, and nothing is pending."""

    def _name(self) -> str:
        return " ".join("".join(self._text).split())
