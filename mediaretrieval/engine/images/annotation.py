"""What is said about one picture."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufeff\ud800-\udfff]")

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


def clean(text: str) -> str:
    """Text that can be stored and compared: composed accents, Unix line ends and no control characters."""
    return unicodedata.normalize("NFC", _CONTROLS.sub("", re.sub("\r\n?", "\n", text))).strip()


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
