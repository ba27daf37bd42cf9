"""How a table was read, for the curator to check."""

from dataclasses import dataclass, field, replace
from typing import Any

SAMPLES = 3
SAMPLE_VALUES = 8
SAMPLE_LENGTH = 60


def shorten(text: str) -> str:
    return text if len(text) <= SAMPLE_LENGTH else f"{text[: SAMPLE_LENGTH - 1]}…"


@dataclass
class ColumnPreview:
    heading: str
    kind: str
    unit: str
    filled: int  # rows that have a value
    misfits: int  # rows whose cell is not of the column's kind
    samples: list[list[Any]]  # pairs of a cell and the values that it gave


@dataclass
class TablePreview:
    title: str  # the file, and the worksheet if it has several
    rows: int
    is_read: bool = True
    key: str = ""
    doubts: dict[str, str] = field(default_factory=dict)  # the choice that is needed → a cell that shows why
    columns: list[ColumnPreview] = field(default_factory=list)
    readings: dict[str, str] = field(default_factory=dict)  # each choice about shape that applies → the option taken

    def summary(self) -> str:
        """Such as "name: Beetle; number: Length, Mass"."""
        kinds: dict[str, list[str]] = {}
        for column in self.columns:
            kinds.setdefault(column.kind, []).append(column.heading)
        return "; ".join(f"{kind}: {', '.join(headings)}" for kind, headings in kinds.items())

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "TablePreview":
        return replace(cls(**stored), columns=[ColumnPreview(**column) for column in stored["columns"]])
