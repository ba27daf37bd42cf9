"""Terms, which KX holds in their N-Triples spelling."""

import json
import re
from functools import lru_cache
from hashlib import blake2b
from urllib.parse import unquote

from kxsite.engine.text.entities import unescaped

MAX_VALUE_BYTES = 160  # longer literals are prose: searched as words, not offered as features
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CIDOC_NUMBER = re.compile(r"^[EP]\d+[a-z]?_(?=[A-Za-z])")
_CODE = re.compile(
    r"[A-Za-z]{0,8}[ _.:-]?\d{3,}[\d _.:-]*|[A-Z]\d+|[\d _.:-]*"  # record numbers
    r"|.*[0-9a-fA-F]{8}[0-9a-fA-F-]{8}.*"  # hashes and UUIDs
    r"|.*\.(?i:jpe?g|gif|png|svg|pdf|html?|mp[34])"
)
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
# rdflib's duration parser carries units over, and "PT90M" should still read "90 min".
_DURATION = re.compile(
    r"P(?=.*\d)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?", re.ASCII
)
_DURATION_UNITS = ("yr", "mo", "d", "h", "min", "s")


def is_literal(term: str) -> bool:
    return term.startswith('"')


def iri_of(term: str) -> str:
    """The IRI of a node, or a blank node's `_:` name."""
    return term[1:-1] if term.startswith("<") else term


def node_term(iri: str) -> str:
    return iri if iri.startswith("_:") else f"<{iri}>"


def text_of(literal: str) -> str:
    quoted = literal[: literal.rindex('"') + 1]
    # Canonical N-Triples uses only the escapes that JSON has.
    return json.loads(quoted, strict=False) if "\\" in quoted else quoted[1:-1]


def shown_text(literal: str) -> str:
    """A literal's text for people to read, with "&#169;" as "©". The literal itself stays as it was written."""
    return unescaped(text_of(literal))


def words_of(literal: str) -> str:
    """A literal's text on one line. The duration "PT1H15M" reads "1 h 15 min"; an untyped "P3D" may be a code."""
    text = " ".join(shown_text(literal).split())
    duration = _DURATION.fullmatch(text)
    if not duration or not ("T" in text or datatype_of(literal).lower().endswith("duration")):
        return text
    parts = zip(duration.groups(), _DURATION_UNITS, strict=True)
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount and float(amount)) or "0 min"


def language_of(literal: str) -> str:
    suffix = literal[literal.rindex('"') + 1 :]
    return suffix[1:].lower() if suffix.startswith("@") else ""


def datatype_of(literal: str) -> str:
    """The local name of a literal's datatype, such as "integer"."""
    return _datatype_in(literal[literal.rindex('"') + 1 :])


@lru_cache(256)
def _datatype_in(suffix: str) -> str:
    return local_name(suffix[2:]) if suffix.startswith("^^") else ""


def web_address(term: str) -> str | None:
    """The term as something to link to. Other schemes, such as `javascript:`, never become links."""
    address = text_of(term) if is_literal(term) else iri_of(term)
    return address if _WEB_ADDRESS.fullmatch(address) else None


def local_name(term: str) -> str:
    name = iri_of(term).rstrip("/#").rpartition("/")[2].rpartition("#")[2]
    return re.split("(?<=[a-z]):", name)[-1] if ":" in name else name


def words_from(term: str) -> str:
    """A name for a node that has no label: `livesIn` is "Lives in", and `life/Red_fox#species` is "Red fox"."""
    if term.startswith("_:"):
        return "Unnamed"
    document, _, fragment = iri_of(term).partition("#")
    page = local_name(document)
    # In `Red_fox#species` the page names the thing and the fragment only says what kind of thing it is.
    names_page = fragment in ("this", "id", "it", "me") or (
        fragment.islower() and page[:1].isupper() and "." not in page and page != "XMLSchema"
    )
    name = unquote(page if names_page else local_name(term))
    name = _CIDOC_NUMBER.sub("", name)
    if "_" in name:
        name = name.replace("_", " ")
    else:
        name = " ".join(word if word.isupper() else word.lower() for word in _WORD_BREAK.split(name))
    name = " ".join(name.split())
    return name[:1].upper() + name[1:] or "Unnamed"


def is_code(name: str) -> bool:
    """Whether a name made from an IRI tells a person nothing, like "Q11173"."""
    return _CODE.fullmatch(name) is not None


def key_of(term: str) -> bytes:
    """A short name for a term, the same in every build, for use in addresses."""
    return blake2b(term.encode(), digest_size=8).digest()


def address_key(term: str) -> str:
    """That name as `Graph.key` writes it."""
    return key_of(term)[::-1].hex()
