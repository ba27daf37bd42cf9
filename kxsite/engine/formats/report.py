"""What an import tells the curator about input that it could not take as it was."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Note:
    action: Literal["repaired", "skipped"]
    file: str
    message: str
    line: int | None = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{self.action}: {place}: {self.message}"
