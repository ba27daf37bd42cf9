"""Text as the words that searches compare."""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import cache

import Stemmer

# Chinese and Japanese are written without spaces, so each of their characters counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+")
# Letters in lower case, digits as they are and a space for all else. It takes half the time of a regular expression.
_ASCII_FOLDING = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad]")
_WRITTEN_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff]|{_ACCENT.pattern})"
_WRITTEN_WORD = re.compile(rf"[{_UNSPACED}]|{_WRITTEN_LETTER}+(?:['’]{_WRITTEN_LETTER}+)*")
# Letters that Unicode does not decompose, and apostrophes, which people leave out.
_PLAIN = str.maketrans({"ø": "o", "đ": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "’": "", "ʼ": "", "'": ""})

CLAUSE_END = re.compile(r"[,;:.!?()\[\]/|\n–—]")
STOP_WORDS = frozenset(
    "a about an and any are as at be been but by do does for from had has have he her his how i in into is it its me "
    "my of on or our she so some than that the their them then there these they this those to very was we were what "
    "when where which who whose will with you your".split()
)


class _Local(threading.local):
    def __init__(self) -> None:
        self.stemmer = Stemmer.Stemmer("english", 0)  # which must not be shared between threads


_local = _Local()


def words(text: str) -> list[str]:
    """The words of a text, in lower case and without accents."""
    if text.isascii():
        return text.encode().translate(_ASCII_FOLDING, b"'").decode().split()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", bare).translate(_PLAIN))


def spans(text: str) -> list[tuple[int, int]]:
    """Where each word starts and ends in the text as it is written."""
    return [word.span() for word in _WRITTEN_WORD.finditer(text)]


def clauses(text: str) -> list[list[str]]:
    """The words of a text, in the runs that its punctuation marks off."""
    return [found for clause in CLAUSE_END.split(text) if (found := words(clause))]


def folded(text: str) -> str:
    """A form in which two spellings of one name are equal."""
    return " ".join(words(text))


def stems(found: list[str]) -> list[str]:
    """By Snowball's English stemmer (Porter2)."""
    return _local.stemmer.stemWords(found)


def stemmer() -> Callable[[str], str]:
    """The same word by word, for one job that meets each word many times."""
    return cache(_local.stemmer.stemWord)


def content_words(text: str) -> list[str]:
    """The words worth searching for."""
    return without_stop_words(words(text))


def without_stop_words(found: list[str]) -> list[str]:
    """A text of nothing but stop words, such as "The Who", keeps them."""
    return [word for word in found if word not in STOP_WORDS] or found
