"""Cut a page's text into passages: short enough for the sentence model to read whole, and of about equal length."""

import re
from math import ceil

LONGEST = 1000  # characters, which in English are some 220 of the model's 256 tokens
SENTENCE_END = re.compile(r"[.!?][\"”’')]?\s+|[。！？]|\n+")
_SPACE = re.compile(r"\s+")


def cut(text: str) -> list[str]:
    """The passages in order. Joined, they are the text again."""
    passages, start = [], 0
    while (left := len(text) - start) > LONGEST:
        end = _break_near(text, start, ideal=start + left // ceil(left / LONGEST))
        passages.append(text[start:end])
        start = end
    return [*passages, text[start:]]


def _break_near(text: str, start: int, ideal: int) -> int:
    for gap in (SENTENCE_END, _SPACE):
        if ends := [found.end() for found in gap.finditer(text, (start + ideal) // 2, start + LONGEST)]:
            return min(ends, key=lambda end: abs(end - ideal))
    return ideal
