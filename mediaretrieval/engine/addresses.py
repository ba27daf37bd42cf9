"""Web addresses as people paste and bookmark them."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from kxsite.engine.formats.report import Note

MAX_ADDRESS_BYTES = 2000
PASTED = "Addresses"
_WITHOUT_SCHEME = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?(?:[/?#]\S*)?")
_BEFORE_ANOTHER = re.compile(r"[,;]?\s+(?=https?://)", re.IGNORECASE)
_PASSWORD = re.compile(r"(?<=//)[^/\s]*@")


class AddressError(Exception):
    """Why an address will not be fetched, in words for a curator."""


def normalised(address: str) -> str:
    """One spelling for each page: without the fragment, and with the site in lower case."""
    if len(address.encode()) > MAX_ADDRESS_BYTES:
        raise AddressError(f"“{address[:40]}…” is longer than {MAX_ADDRESS_BYTES:,} bytes")
    quoted = f"“{_PASSWORD.sub('…@', address)[:200]}”"
    try:
        parts = urlsplit(address)
    except ValueError as error:
        raise AddressError(f"{quoted} is not a valid web address") from error
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise AddressError(f"{quoted} is not a web address that starts with http:// or https://")
    if "@" in parts.netloc:
        raise AddressError(f"{quoted} has a user name or password in it; upload a saved copy instead")
    return parts._replace(netloc=parts.netloc.lower(), path=parts.path or "/", fragment="").geturl()


def read_pasted(text: str) -> Iterator[str | Note]:
    for number, line in enumerate(text.split("\n"), 1):
        for typed in filter(None, _BEFORE_ANOTHER.split(" ".join(line.split()))):
            try:
                yield normalised(f"https://{typed}" if _WITHOUT_SCHEME.fullmatch(typed) else typed)
            except AddressError as error:
                yield Note("skipped", PASTED, str(error), number)


def short_name(address: str) -> str:
    parts = urlsplit(address)
    return f"{parts.netloc}{parts.path}".removesuffix("/")
