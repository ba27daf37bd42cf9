"""A licence as a visitor reads it."""

import re
from typing import NamedTuple

_ADDRESS = re.compile(r"https?://(?:www\.)?(?P<host>[^\s/?#]+)\S*", re.IGNORECASE)
_CREATIVE_COMMONS = re.compile(
    r"(?:https?://)?(?:www\.)?(creativecommons\.org/(?:licenses|publicdomain)/(?P<terms>zero|mark|by(?:-(?:nc|nd|sa))*)"
    r"/(?P<version>\d\.\d)(?:/(?P<port>[a-z]{2,3})\b)?\S*)",
    re.IGNORECASE,
)
_PUBLIC_DOMAIN = {"ZERO": "CC0", "MARK": "Public Domain Mark"}


class Licence(NamedTuple):
    name: str
    url: str = ""


def read_licence(text: str) -> Licence:
    text = text.strip()
    if found := _CREATIVE_COMMONS.fullmatch(text):
        terms, port = found["terms"].upper(), (found["port"] or "").upper()
        name = f"{_PUBLIC_DOMAIN.get(terms, f'CC {terms}')} {found['version']} {port}"
        return Licence(name.strip(), f"https://{found[1]}")
    if found := _ADDRESS.fullmatch(text):
        return Licence(f"See the terms at {found['host']}", text)
    return Licence(text)
