"""Whether two values say the same, though they are spelled, typed or split differently."""

import re
from functools import lru_cache

from kxsite.engine.text.words import folded
from rdfsearch.engine.graph.terms import is_literal, text_of
from rdfsearch.engine.parsers.tables.months import spans_in
from rdfsearch.engine.parsers.tables.states import split_at_joints

PROSE_WORDS = 4
SAME_PROSE = 0.6  # Jaccard similarity of the words
_NUMBER = re.compile(r"-?\d{1,100}(?:\.\d{1,100})?", re.ASCII)


def number_in(term: str) -> float | None:
    return float(text) if is_literal(term) and _NUMBER.fullmatch(text := text_of(term).strip()) else None


@lru_cache(4096)
def items(term: str) -> frozenset[object]:
    """The value in a plain form, or its parts if it is a list."""
    if not is_literal(term):
        return frozenset([term])
    parts = (part.strip() for part in re.split(r"[;|\n]|,(?!\d)", text_of(term)))
    return frozenset(float(part) if _NUMBER.fullmatch(part) else folded(part) or part for part in parts if part)


@lru_cache(4096)
def _states(literal: str) -> frozenset[object]:
    """What a table's cell may be split into, though it was one value when it was withheld."""
    if spans := spans_in(text := text_of(literal)):
        return frozenset(("month", month) for span in spans for month in span)
    return frozenset(folded(part) for part in split_at_joints(text) if part)


def is_same(one: str, other: str) -> bool:
    return items(one) == items(other)


def reveals(value: str, withheld: str) -> bool:
    """Whether showing a value would show what was withheld, or a part of it."""
    shown, hidden = items(value), items(withheld)
    if shown and hidden and (shown <= hidden or hidden <= shown):
        return True
    if not (is_literal(value) and is_literal(withheld)):
        return False
    if (states := _states(value)) and states <= _states(withheld):
        return True
    if (number := number_in(withheld)) is not None:  # "about 300"
        return abs(number) in {abs(float(found)) for found in _NUMBER.findall(text_of(value))}
    words, secret = set(folded(text_of(value)).split()), set(folded(text_of(withheld)).split())
    return len(secret) >= PROSE_WORDS and (secret <= words or len(words & secret) >= SAME_PROSE * len(words | secret))
