"""What is said about one picture or page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from kxsite.engine.formats.text import clean

_PRIVATE_TAG = re.compile(
    r"(?!taxonomy:)[a-z][\w.-]*:[a-z][\w:.-]* ?=.*"  # a machine tag, as Flickr has them: namespace:predicate=value
    r"|(geo|gps)?[ :_-]*(lat|lon|lng|long|latitude|longitude)[ :=]+[-+]?\d+\.\d+.*"
    r"|(geo|gps)[ :=]+[-+]?\d+\.\d+.*"
    r"|[-+]?\d{1,2}\.\d{3,}°? ?[NS]?[,; ]+[-+]?\d{1,3}\.\d{3,}°? ?[EW]?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Annotation:
    description: str = ""
    tags: list[str] = field(default_factory=list)
    credit: str = ""
    licence: str = ""
    date: str = ""  # in ISO 8601
    camera: str = ""


def distinct_tags(tags: Iterable[str]) -> list[str]:
    """Each tag once whatever its case, in its first spelling."""
    found: dict[str, str] = {}
    for tag in tags:
        if tidy := " ".join(clean(tag).split()):
            found.setdefault(tidy.casefold(), tidy)
    return list(found.values())


def is_private(tag: str) -> bool:
    """Coordinates and machine tags, which programs write unseen: places, serial numbers, accounts. Not a taxon."""
    return bool(_PRIVATE_TAG.fullmatch(tag))
