"""A page that a browser saved as a single file: a MIME message that holds the page and its parts (RFC 2557)."""

import email
import re
from dataclasses import dataclass

_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?\s*+((?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)++)")
_RELATED = re.compile(rb"^content-type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class SavedHtml:
    data: bytes
    charset: str | None
    address: str = ""


def is_mhtml(data: bytes) -> bool:
    headers = _HEADERS.match(data[:16_384])
    return bool(headers and _RELATED.search(headers[1]))


def main_page(data: bytes) -> SavedHtml:
    """The first part that is HTML. Those after it are frames."""
    try:
        parts = email.message_from_bytes(data.lstrip(b"\xef\xbb\xbf \r\n")).walk()
        page = next(part for part in parts if part.get_content_type() == "text/html")
    except (StopIteration, RecursionError):
        return SavedHtml(b"", None)
    content = page.get_payload(decode=True)
    assert isinstance(content, bytes)
    return SavedHtml(content, page.get_content_charset(), "".join(str(page.get("Content-Location", "")).split()))
