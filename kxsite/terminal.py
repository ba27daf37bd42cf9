"""Users' text on a terminal, which would obey any control characters in it."""

import logging


def printable(text: str) -> str:
    """Line breaks stay."""
    return "".join(letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text)


class LogFormatter(logging.Formatter):
    """Messages and tracebacks quote titles, file names and addresses."""

    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))
