"""A forgiving scanner for the Turtle family. It finds where terms begin and end; pyoxigraph judges them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rdfsearch.engine.parsers import iris
from rdfsearch.engine.parsers.notes import Notes

_NAME = r"""(?!\.\.)(?:[^\s<>"'()\[\]{};,.#\\]++|\\.?|\.++(?=[\w:%\\-]|[^\x00-\x7f]))++"""
# Within one line, and never ending in the separator before another term: that is an IRI that was left open.
_IRI = r"""<(?!<)(?![^<>\n"]*+(?<=\s)")[^<>\n]*+>"""
_SUFFIX = rf"(?:[ \t]*+(?:@[\w-]++|\^\^[ \t]*+(?:{_IRI}|{_NAME})))?"
_SHORT = "|".join(rf"{q}(?!{q}{q})(?:[^{q}\\\n]++|\\.)*+{q}" for q in "\"'")
_LONG_START = [rf"{q * 3}(?:[^{q}\\]++|\\[\s\S]|{q}(?!{q}{q}))*+" for q in "\"'"]
# Quotes that a word follows open the next long string; they do not close this one.
_LONG = "|".join(rf"{start}{q * 3}(?!\w)" for start, q in zip(_LONG_START, "\"'", strict=True))
_TOKEN = re.compile(
    rf"""
      (?P<space>(?:\s++|\#[^\n]*+)++)
    | (?P<iri>{_IRI})
    | (?P<literal>(?:{_LONG}|{_SHORT}){_SUFFIX})
    | (?P<cut>(?:{"|".join(_LONG_START)})(?<!\.)(?<!\.\n)\Z)
    | (?P<open><<|\{{\||[(\[{{])
    | (?P<close>>>|\|\}}|[)\]}}])
    | (?P<name>_:[\w-]++(?=:)|{_NAME})
    | (?P<mark>[;,.])
    | (?P<broken>(?:[^\n;,.]++|[;,.](?![ \t\r]*+$))++)
    """,
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
_FINAL_IRI = re.compile(r"<([^<>]*)>\Z")
_ESCAPE = re.compile(r"\\u([0-9A-Fa-f]{4})|\\U(000[0-9A-Fa-f]{5})")


class TurtleToken(NamedTuple):
    kind: str
    text: str
    line: int
    indent: int | None  # None unless the token is the first on its line


def tokens(text: str, line: int = 1) -> Iterator[TurtleToken]:
    indent: int | None = 0
    for found in _TOKEN.finditer(text):
        kind, spelling = found.lastgroup or "", found[0]
        if kind != "space":
            yield TurtleToken(kind, spelling, line, indent)
            indent = None
        elif "\n" in spelling or found.start() == 0:
            indent = len(spelling) - spelling.rfind("\n") - 1
        line += spelling.count("\n")


def with_valid_iri(token: TurtleToken, notes: Notes) -> str:
    """The token's text, with its IRI or its datatype's IRI percent-encoded where needed."""
    found = _FINAL_IRI.search(token.text) if token.kind in ("iri", "literal") else None
    if not found:
        return token.text
    iri = _ESCAPE.sub(lambda escape: chr(int(escape[1] or escape[2], 16)), found[1])
    return f"{token.text[: found.start()]}<{iris.repaired(iri, notes, token.line)}>"


def has_triple_terms(data: bytes) -> bool:
    """pyoxigraph recurses into these without a limit, so it must not be shown any."""
    return b"<<" in data and any(token.text == "<<" for token in tokens(data.decode(errors="replace")))
