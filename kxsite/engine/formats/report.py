"""What an import tells the curator about input that it could not take as it was."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

NOTHING_LOADED = "Nothing was loaded."
CAUSES_SHOWN = 5


@dataclass(frozen=True)
class Note:
    action: Literal["repaired", "skipped"]
    file: str
    message: str
    line: int | None = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{self.action}: {place}: {self.message}"


def skipped_first(notes: list[Note]) -> list[Note]:
    return sorted(notes, key=lambda note: note.action != "skipped")


def capped(notes: list[Note], limit: int, file: str) -> list[Note]:
    """Past the limit, what was skipped is kept first, and one last note counts the rest."""
    if len(notes) <= limit:
        return notes
    notes = skipped_first(notes)
    return [*notes[:limit], Note(notes[limit].action, file, f"{len(notes) - limit} more notes")]


def nothing_loaded(causes: Sequence[Note | str]) -> str:
    """The message of an import that took nothing."""
    return "\n".join([NOTHING_LOADED, *map(str, causes[:CAUSES_SHOWN])])
