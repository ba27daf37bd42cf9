"""A clue, with the words that it was read from."""

from dataclasses import dataclass

from kxsite.language.words import STOP_WORDS, stems, words
from rdfsearch.features.matrix import Facet
from rdfsearch.ranking.description import Clue
from rdfsearch.understanding.tokens import Token

# How people speak of a measurement, and what datasets call it.
_ALSO_CALLED = {
    "weigh": "mass weight", "weight": "mass", "heavi": "mass weight", "long": "length", "tall": "height",
    "high": "height elev altitud", "wide": "width", "deep": "depth", "old": "age", "live": "longev lifespan",
    "lifespan": "longev", "cost": "price", "color": "colour", "colour": "color", "eat": "diet food", "feed": "diet",
}  # fmt: skip


@dataclass(frozen=True)
class Mention:
    clue: Clue
    start: int
    end: int


def naming(facet: Facet, nearby: list[Token]) -> list[Token]:
    """The tokens that speak of a facet itself, as "weighs" does of "Body mass (kg)"."""
    label = facet.label.rpartition(" (")[0] or facet.label
    own = set(stems([word for word in words(label) if word not in STOP_WORDS]))
    stemmed = stems([token.word for token in nearby])
    return [t for t, stem in zip(nearby, stemmed, strict=True) if own & {stem, *_ALSO_CALLED.get(stem, "").split()}]


def widened(start: int, end: int, named: list[Token], sentence: list[Token]) -> tuple[int, int]:
    """A span, grown over the facet's own words where only small words lie between."""
    for token in sorted(named, key=lambda token: abs(token.start - start)):
        between = [t for t in sentence if min(end, token.end) <= t.start and t.end <= max(start, token.start)]
        if all(other.word in STOP_WORDS or (start <= other.start < end) or other is token for other in between):
            start, end = min(start, token.start), max(end, token.end)
    return start, end
