"""Percent-encoding of what an IRI may not contain."""

import re
from urllib.parse import quote

from rdfsearch.engine.parsers.notes import Notes

_FORBIDDEN = re.compile(
    r'[\x00-\x20<>"{}|\\^`\[\]\x7f-\x9f\ue000-\uf8ff\ufdd0-\ufdef\ufff0-\uffff\U000f0000-\U0010ffff]|%(?![0-9A-Fa-f]{2})'
)
_IPV6_HOST = re.compile(r"(?:[^/]*//\[[0-9A-Fa-f:.]+\])?")


def encoded(iri: str) -> str:
    """`iri` with forbidden characters percent-encoded, and without the spaces around it, which browsers also drop."""
    iri = iri.strip(" \t\r\n")
    host = _IPV6_HOST.match(iri)
    start = host.end() if host else 0
    address, hash_sign, fragment = _FORBIDDEN.sub(lambda found: quote(found[0]), iri[start:]).partition("#")
    return iri[:start] + address + hash_sign + fragment.replace("#", "%23")


def repaired(iri: str, notes: Notes, line: int | None) -> str:
    valid = encoded(iri)
    if valid != iri:
        notes.repaired(f"<{iri}> has characters that an IRI may not; read as <{valid}>", line)
    return valid
