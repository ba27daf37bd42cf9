"""The notes on one file, capped so that a thoroughly broken file does not bury the report."""

from collections import Counter
from typing import Literal

from kxsite.engine.formats.report import Note

MAX_NOTES_PER_ACTION = 100
MAX_MESSAGE_LENGTH = 300

Action = Literal["repaired", "skipped"]


class Unreadable(Exception):
    """Nothing can be taken from the file; the message says why."""


class Notes:
    def __init__(self, file: str) -> None:
        self._file = file
        self._kept: list[Note] = []
        self._counts: Counter[Action] = Counter()
        self._included: list[Note] = []

    def repaired(self, message: str, line: int | None = None) -> None:
        self._add("repaired", message, line)

    def skipped(self, message: str, line: int | None = None) -> None:
        self._add("skipped", message, line)

    def repeat(self, notes: list[Note]) -> None:
        """Say of this file what was noted under another name."""
        for note in notes:
            self._add(note.action, note.message, note.line)

    def include(self, part: "Notes") -> None:
        """Take over the notes on a part of the file that has lines of its own, such as a worksheet."""
        self._included += part.listed()

    def listed(self) -> list[Note]:
        """The notes in the file's order, then a count of those left out."""
        left_out = [
            Note(action, self._file, f"and {count - MAX_NOTES_PER_ACTION:,} more, not listed")
            for action, count in self._counts.items()
            if count > MAX_NOTES_PER_ACTION
        ]
        return self._included + sorted(self._kept, key=lambda note: (note.line is None, note.line)) + left_out

    def _add(self, action: Action, message: str, line: int | None) -> None:
        self._counts[action] += 1
        if self._counts[action] > MAX_NOTES_PER_ACTION:
            return
        if len(message) > MAX_MESSAGE_LENGTH:
            message = message[: MAX_MESSAGE_LENGTH - 1] + "…"
        # Messages quote the file, whose control characters would upset a terminal or a database.
        printable = "".join(character if character.isprintable() else " " for character in message)
        self._kept.append(Note(action, self._file, printable, line))
