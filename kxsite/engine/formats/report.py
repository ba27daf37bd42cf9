"""What an import tells the curator about input that it could not take as it was."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

NOTHING_LOADED = "Nothing was loaded."
CAUSES_SHOWN = 5
# What notes of one cause differ in: what they quote, what they count, and the excerpt after a last colon.
_DETAIL = re.compile(r"“[^“”]*”|<[^<>]*>|\d[\d,]*|(?<=\w: )[^“”]*[<\"'][^“”]*$")


@dataclass(frozen=True)
class Note:
    action: Literal["repaired", "skipped"]
    file: str
    message: str
    line: int | None = None

    @property
    def place(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"

    def __str__(self) -> str:
        return f"{self.action}: {self.place}: {self.message}"


@dataclass(frozen=True)
class NoteGroup:
    """Notes with one cause. The first speaks for all."""

    first: Note
    others: list[Note]

    @property
    def places(self) -> list[str]:
        """Of the others, each with what it says that the first does not."""
        told = _DETAIL.findall(self.first.message)
        places = []
        for note in self.others:
            own = [new for new, old in zip(_DETAIL.findall(note.message), told, strict=False) if new != old]
            places.append(f"{note.place} ({', '.join(own)})" if own else note.place)
        return places

    def lines(self) -> list[str]:
        others = [f"  and {len(self.others):,} more like it: {'; '.join(self.places)}"] if self.others else []
        return [str(self.first), *others]


def grouped(notes: Iterable[Note]) -> list[NoteGroup]:
    """By cause, in the order in which each first appears."""
    groups: dict[tuple[str, str], list[Note]] = {}
    for note in notes:
        groups.setdefault((note.action, _DETAIL.sub("…", note.message)), []).append(note)
    return [NoteGroup(first, others) for first, *others in groups.values()]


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
