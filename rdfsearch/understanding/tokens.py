"""The words of a sentence, with their places in it."""

import re
from dataclasses import dataclass

from kxsite.language.words import folded

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff])+(?:['’][^\W_]+)*")
_BREAK = re.compile(r"[,;:!?()]|\.(?!\d)")


@dataclass(frozen=True)
class Token:
    word: str  # folded
    start: int
    end: int
    clause: int


def tokens(text: str) -> list[Token]:
    found, clause, position = [], 0, 0
    for match in _WORD.finditer(text):
        clause += _BREAK.search(text, position, match.start() + 1) is not None
        position = match.end()
        if word := folded(match[0]):
            found.append(Token(word, match.start(), match.end(), clause))
    return found


def without(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with some spans cut out, and no stray commas left."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    return re.sub(r" ?([,;])[ ,;]*", r"\1 ", " ".join("".join(letters).split())).strip(" ,;") if spans else text
