"""An image or a page, as searching and clustering take it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kxsite.language.syntax import Statement
from mediaretrieval.ranking.cutting import cut

LONGEST_HEADING = 120  # characters of a title that are read with each passage


@dataclass(frozen=True)
class Entry:
    id: int
    description: str = ""
    tags: Sequence[str] = ()
    name: str = ""  # of the file
    is_page: bool = False
    title: str = ""
    blocks: Sequence[str] = ()  # a page's kept blocks below its title; none if its content was not captured
    site: str = ""  # the host name in a page's address

    @property
    def text(self) -> str:
        """What an image's sentence vector is made from. Empty if nobody has said anything of it, and for a page."""
        return "" if self.is_page else f"{Statement.of(self.description).affirmed} {', '.join(self.tags)}".strip()

    @property
    def content(self) -> str:
        """All that a page says. It is not read for negations, as a description is."""
        return "\n".join([self.title, "".join(self.excerpts)]) if self.is_page else ""

    @cached_property
    def excerpts(self) -> list[str]:
        """A page's text in pieces. Every page has at least one, though it may be empty."""
        return cut("\n".join(filter(None, [self.description, *self.blocks]))) if self.is_page else []

    @cached_property
    def passages(self) -> list[str]:
        """What a page's sentence vectors are made from: each excerpt under the title, which says what it is about."""
        heading = self.title[:LONGEST_HEADING]
        return [(text if text.startswith(heading) else f"{heading}\n{text}").strip() for text in self.excerpts]
