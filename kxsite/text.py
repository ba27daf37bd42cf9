"""Counts and quoted names for messages, and users' text made safe for a terminal."""

import logging

from django.template.defaultfilters import pluralize
from django.utils.text import Truncator, get_text_list

MAX_QUOTED = 5
LETTERS_QUOTED = 80


class LogFormatter(logging.Formatter):
    """Messages and tracebacks quote titles, file names and addresses."""

    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def printable(text: str) -> str:
    """Line breaks stay."""
    return "".join(letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def quoted(*names: str) -> str:
    """Names for a sentence: “a”, “b” and “c”, or the first few “and 4 more”."""
    shown = [f"“{Truncator(name).chars(LETTERS_QUOTED)}”" for name in names[:MAX_QUOTED]]
    if len(names) > MAX_QUOTED:
        shown.append(f"{len(names) - MAX_QUOTED:,} more")
    return get_text_list([*shown], "and")
