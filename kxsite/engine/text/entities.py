"""HTML's character references, which catalogues and shops leave in the text that they export."""

import html
import re
from html.entities import html5

_REFERENCE = re.compile(r"&(?:#\d{1,7}|#[xX][0-9A-Fa-f]{1,6}|(\w{2,31}));")


def unescaped(text: str) -> str:
    """Only whole references, since `html.unescape` alone would also rewrite the "&copy=1" of an address."""
    return _REFERENCE.sub(_character, text) if "&" in text else text


def _character(found: re.Match[str]) -> str:
    is_known = not found[1] or f"{found[1]};" in html5
    return html.unescape(found[0]).replace("\xa0", " ") if is_known else found[0]
