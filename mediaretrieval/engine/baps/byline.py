"""Who wrote a page and when, as it tells programs in JSON-LD and in <meta> elements."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from mediaretrieval.engine.baps.outline import Outline
from mediaretrieval.engine.dates import iso_date

# The names of <meta> elements, the surest first.
_AUTHORS = "citation_author author article:author dc.creator dcterms.creator parsely-author sailthru.author byl".split()
_DATES = (
    "article:published_time datepublished citation_publication_date citation_date dcterms.issued dc.date.issued "
    "dcterms.created dc.date pubdate publishdate publish-date parsely-pub-date sailthru.date date"
).split()
_MAX_AUTHOR_LENGTH = 200
# A link to a profile, an e-mail address, an account's number, or what a template wrote for a missing name.
_NO_NAME = re.compile(r"://|^www\.|@|^[\W\d_]*$|^(?:undefined|null)$")
_BY = re.compile(r"^by:?\s+", re.IGNORECASE)


def byline(outline: Outline) -> tuple[str, str]:
    """The author and the ISO date. Either may be empty."""
    things = [thing for script in outline.json_ld for thing in _things(script)]
    named = {thing["@id"]: thing.get("name") for thing in things if isinstance(thing.get("@id"), str)}
    authors = [", ".join(dict.fromkeys(_authors(thing.get("author"), named))) for thing in things]
    authors += [_name(outline.stated.get(name)) for name in _AUTHORS]
    dates = [thing.get("datePublished") for thing in things] + [outline.stated.get(name) for name in _DATES]
    return (
        next((author for author in authors if 0 < len(author) <= _MAX_AUTHOR_LENGTH), ""),
        next(filter(None, (iso_date(date) for date in dates if isinstance(date, str))), ""),
    )


def _things(script: str) -> list[dict[str, Any]]:
    """Those at the top. The ones inside them are comments, reviews and other pages, with authors of their own."""
    try:
        tops = _objects(json.loads(script, strict=False))
    except (ValueError, RecursionError):
        return []
    things = [thing for top in tops for thing in [top, *_objects(top.get("@graph"))]]
    return [thing for thing in things if thing.get("@type") not in ("Comment", "Review", "ImageObject")]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in _listed(value) if isinstance(each, dict)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _authors(value: Any, named: dict[str, Any]) -> Iterator[str]:
    for author in _listed(value):
        written = author.get("name") or named.get(str(author.get("@id"))) if isinstance(author, dict) else author
        if name := _name(written):
            yield name


def _name(written: Any) -> str:
    if not isinstance(written, str) or _NO_NAME.search(written):
        return ""
    return _BY.sub("", " ".join(html.unescape(written).split())).strip(", ")
