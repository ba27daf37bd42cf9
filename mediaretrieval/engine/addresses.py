"""Web addresses as people paste and bookmark them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from w3lib.url import canonicalize_url

from kxsite.engine.formats.report import Note

MAX_ADDRESS_BYTES = 2000
PASTED = "Addresses"
_WITHOUT_SCHEME = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?(?:[/?#]\S*)?")
_BEFORE_ANOTHER = re.compile(r"[,;]?\s+(?=https?://)", re.IGNORECASE)
_PASSWORD = re.compile(r"(?<=//)[^/\s]*@")
_VARIANT_OF_SITE = re.compile(r"^(www\d?|m|mobile|amp)\.")
_DEFAULT_ENDING = re.compile(r"(/(index|default)\.\w{3,5}|/amp)?/*$")
_TRACKING = re.compile(r"utm_\w+|\w*clid|mc_[ce]id|igshid|_ga|ref|ref_src|amp")


class AddressError(Exception):
    """Why an address will not be fetched, in words for a curator."""


def normalised(address: str) -> str:
    """One spelling for each page: with a scheme, without the fragment, and with the site in lower case."""
    if _WITHOUT_SCHEME.fullmatch(address):
        address = f"https://{address}"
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


def page_key(address: str) -> str:
    """The same for all the spellings that are likely to give one page. Too loose to merge pages by."""
    try:
        parts = urlsplit(canonicalize_url(address).lower())
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return address
    site = _VARIANT_OF_SITE.sub("", (parts.hostname or "").rstrip("."))
    query = urlencode([pair for pair in parse_qsl(parts.query, True) if not _TRACKING.fullmatch(pair[0])])
    return f"{site}{port}{_DEFAULT_ENDING.sub('', parts.path, count=1)}?{query}".removesuffix("?")


def stated_keys(base: str, stated: Iterable[str]) -> Iterator[str]:
    """Of the addresses that a page gives for itself. Careless sites give their home page's on every page."""
    for address in stated:
        with suppress(ValueError):
            whole = urljoin(base, address)
            if urlsplit(whole).hostname and page_key(whole) != page_key(urljoin(whole, "/")):
                yield page_key(whole)


def read_pasted(text: str) -> Iterator[str | Note]:
    for number, line in enumerate(text.split("\n"), 1):
        for typed in filter(None, _BEFORE_ANOTHER.split(" ".join(line.split()))):
            try:
                yield normalised(typed)
            except AddressError as error:
                yield Note("skipped", PASTED, str(error), number)


def short_name(address: str) -> str:
    parts = urlsplit(address)
    return f"{parts.netloc}{parts.path}".removesuffix("/")
