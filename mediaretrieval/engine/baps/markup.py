"""HTML bytes as a stream of start tags, text and end tags."""

import re
from collections.abc import Iterator
from typing import Protocol

from lxml import etree
from w3lib.encoding import html_to_unicode

from mediaretrieval.engine.baps.mhtml import is_mhtml

# Browsers flatten what lies deeper too. libxml2 searches all open elements for each stray end tag.
MAX_DEPTH = 512
_PIECE = 16_384
_RAW_TEXT = frozenset("script style title textarea xmp iframe noembed noframes plaintext".split())
_HTML_START = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+"
    r"<(?:!doctype\s+(?:html|netscape-bookmark-file-1)|html|head|body|meta|title|link|base|script|style|noscript"
    r"|article|main|section|header|nav|div|span|center|font|table|pre|h[1-6]|[uod]l|br|[pab])[\s/>]",
    re.IGNORECASE | re.DOTALL,
)


class Listener(Protocol):
    open_tags: list[str]

    def start(self, tag: str, attributes: dict[str, str]) -> None: ...
    def data(self, text: str) -> None: ...
    def end(self, tag: str) -> None: ...
    def close(self) -> None: ...


def decode(data: bytes, charset: str | None = None) -> str:
    """The text of a page. `charset` is what its server said, which outranks what the page says."""
    return html_to_unicode(charset and f"text/html; charset={charset}", data)[1]


def is_html(data: bytes) -> bool:
    """Whether a file starts as a saved web page or a bookmark export does."""
    return is_mhtml(data) or _HTML_START.match(decode(data[:65_536])) is not None


def parse(markup: str, listener: Listener) -> None:
    """Tell the listener of every element. lxml's own trees lose what is nested deeply or follows `</html>`."""
    parser = etree.HTMLParser(target=listener, huge_tree=True)  # type: ignore[arg-type]
    parser.feed("<!doctype html>")  # the parser refuses to close without input
    for piece in _pieces(markup):
        parser.feed(piece)
        too_deep = listener.open_tags[MAX_DEPTH:]
        if too_deep and too_deep[-1] not in _RAW_TEXT:
            parser.feed("".join(f"</{tag}>" for tag in reversed(too_deep)))
    parser.close()


def _pieces(markup: str) -> Iterator[str]:
    """Each piece ends with ">", where further end tags cut no tag or word in two."""
    start = 0
    while start < len(markup):
        stop = markup.find(">", start + _PIECE) + 1 or len(markup)
        yield markup[start:stop]
        start = stop
