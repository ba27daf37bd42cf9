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


def split_tags(text: str, separators: str) -> list[str]:
    """Any of the separators and a line's end part tags, except inside quotes."""
    found = re.findall(rf' *"((?:[^"\n]|"")*)" *(?=[{separators}\n]|$)|([^{separators}\n]+)', text)
    return [plain or in_quotes.replace('""', '"') for in_quotes, plain in found]


def quoted_tag(tag: str, separators: str) -> str:
    """As it must be written for `split_tags` to give it back."""
    return '"{}"'.format(tag.replace('"', '""')) if re.search(f'^"|[{separators}]', tag) else tag


def is_private(tag: str) -> bool:
    """Coordinates and machine tags, which programs write unseen: places, serial numbers, accounts. Not a taxon."""
    return bool(_PRIVATE_TAG.fullmatch(tag))
