"""A web page as the rest of KX sees it: text in blocks, each kept or dropped."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["title", "heading", "paragraph", "list", "table"]
CELL_SEPARATOR = " | "


@dataclass(frozen=True)
class Block:
    kind: Kind
    text: str  # a list has a line for each item, and a table a line for each row
    kept: bool
    key: str  # made from the text and unique in the page, so that a correction outlives a new extraction


@dataclass(frozen=True)
class Page:
    title: str
    blocks: list[Block]
    problem: str = ""  # why the content was not captured, in plain words; no block is kept then
    address: str = ""  # the http(s) address that the page states for itself
    aliases: tuple[str, ...] = ()  # every address that it states, as written
    author: str = ""
    date: str = ""  # of publication, in ISO 8601

    @property
    def text(self) -> str:
        """The content below the title."""
        return "\n\n".join(block.text for block in self.blocks if block.kept and block.kind != "title")
