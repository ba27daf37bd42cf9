"""How often a value is seen: as people write that, and as statements.

A share is said of a statement, through RDF's reification vocabulary, so it travels with an export.
"""

import re
from hashlib import blake2b

from rdflib.namespace import RDF, XSD

NAMESPACE = "https://kx.invalid/share/"
SUBJECT, PREDICATE, OBJECT = RDF.subject.n3(), RDF.predicate.n3(), RDF.object.n3()
SHARE = "<https://kx.invalid/curation/terms/share>"
# No percentage that people write is one of these fractions, so each can be shown as its word again.
WORDS = {"usually": 5 / 6, "often": 2 / 3, "sometimes": 1 / 3, "occasionally": 1 / 6, "rarely": 1 / 15}
SYNONYMS = {
    "normally": "usually",
    "typically": "usually",
    "commonly": "often",
    "frequently": "often",
    "seldom": "rarely",
}
_ADVERBS = {
    "rare": "rarely",
    "occasional": "occasionally",
    "frequent": "often",
    "usual": "usually",
    "mostly": "usually",
}
_WORD = "|".join([*WORDS, *SYNONYMS])
_AFTER = re.compile(rf"(?is)(.*\S) ?\((?:(\d{{1,3}}(?:[.,]\d{{1,4}})?)\s?%|({_WORD}))\)", re.ASCII)
_BEFORE = re.compile(rf"(?i)({_WORD}) (\S+(?: \S+){{0,3}})", re.ASCII)
_DECIMAL = XSD.decimal.n3()


def bracketed(text: str) -> tuple[str, float] | None:
    """The value and the share in "black (62%)" or "grey (rarely)"."""
    if not text.endswith(")") or not (found := _AFTER.fullmatch(text)):
        return None
    share = _of_word(found[3]) if found[3] else float(found[2].replace(",", ".")) / 100
    return (found[1], share) if share <= 1 else None


def prefixed(text: str) -> tuple[str, float] | None:
    """The same in "rarely grey"."""
    return (found[2], _of_word(found[1])) if (found := _BEFORE.fullmatch(text)) else None


def with_share(value: str, share: float) -> str:
    """As `bracketed` reads it. A value that is always seen stands alone."""
    word = next((word for word, meant in WORDS.items() if abs(share - meant) < 1e-6), None)
    return value if share == 1 else f"{value} ({word or f'{round(100 * share, 4):g}%'})"


def reified(subject: str, predicate: str, value: str, share: float) -> list[str]:
    """The terms of the statements that give one statement its share."""
    node = f"<{NAMESPACE}{blake2b(f'{subject} {predicate} {value}'.encode(), digest_size=8).hexdigest()}>"
    number = f'"{f"{share:.7f}".rstrip("0")}"^^{_DECIMAL}'
    return [node, SUBJECT, subject, node, PREDICATE, predicate, node, OBJECT, value, node, SHARE, number]


def _of_word(word: str) -> float:
    return WORDS[SYNONYMS.get(word.lower(), word.lower())]


def share_in(remark: str) -> float | None:
    """What a remark such as "rarely" or "10%" says, if it says nothing else."""
    words = remark.casefold().replace("?", "").split()
    shares = [bracketed(f"- ({_ADVERBS.get(word, word)})") for word in words if word not in ("very", "only", "about")]
    return shares[0][1] or None if shares and shares[0] and all(shares) else None
