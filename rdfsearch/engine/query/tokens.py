"""The words of a sentence with their places in it, and the spans that clues were read from."""

import re
from dataclasses import dataclass

from kxsite.engine.text.words import STOP_WORDS, folded, stems, words
from rdfsearch.engine.features.clues import Clue
from rdfsearch.engine.features.matrix import Facet

# Unlike `words.spans`, this keeps a run of Chinese or Japanese characters as one word.
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff])+(?:['’][^\W_]+)*")
_BREAK = re.compile(r"[,;:!?()]|\.(?!\d)")

# How people speak of a measurement, and what datasets call it.
_ALSO_CALLED = {
    "weigh": "mass weight", "weight": "mass", "heavi": "mass weight", "long": "length", "tall": "height",
    "high": "height elev altitud", "wide": "width", "deep": "depth", "old": "age", "live": "longev lifespan",
    "lifespan": "longev", "cost": "price", "color": "colour", "colour": "color", "eat": "diet food", "feed": "diet",
}  # fmt: skip


@dataclass(frozen=True)
class WordToken:
    word: str  # folded
    start: int
    end: int
    clause: int


def tokens(text: str) -> list[WordToken]:
    found, clause, position = [], 0, 0
    for match in _WORD.finditer(text):
        clause += _BREAK.search(text, position, match.start() + 1) is not None
        position = match.end()
        if word := folded(match[0]):
            found.append(WordToken(word, match.start(), match.end(), clause))
    return found


def without(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with some spans cut out, and no stray commas left."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    return re.sub(r" ?([,;])[ ,;]*", r"\1 ", " ".join("".join(letters).split())).strip(" ,;") if spans else text


@dataclass(frozen=True)
class Mention:
    clue: Clue
    start: int
    end: int


def naming(facet: Facet, nearby: list[WordToken]) -> list[WordToken]:
    """The tokens that speak of a facet itself, as "weighs" does of "Body mass (kg)"."""
    label = facet.label.rpartition(" (")[0] or facet.label
    own = set(stems([word for word in words(label) if word not in STOP_WORDS]))
    stemmed = stems([token.word for token in nearby])
    return [t for t, stem in zip(nearby, stemmed, strict=True) if own & {stem, *_ALSO_CALLED.get(stem, "").split()}]


def widened(start: int, end: int, named: list[WordToken], sentence: list[WordToken]) -> tuple[int, int]:
    """A span, grown over the facet's own words where only small words lie between."""
    for token in sorted(named, key=lambda token: abs(token.start - start)):
        between = [t for t in sentence if min(end, token.end) <= t.start and t.end <= max(start, token.start)]
        if all(other.word in STOP_WORDS or (start <= other.start < end) or other is token for other in between):
            start, end = min(start, token.start), max(end, token.end)
    return start, end
