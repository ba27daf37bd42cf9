"""What the walk finds in a page, before any of it is judged."""

from dataclasses import dataclass, field
from functools import cached_property

from kxsite.engine.text.words import folded
from mediaretrieval.engine.baps.page import Kind

Element = tuple[str, dict[str, str]]  # a tag and its attributes

_MAX_TITLE_LENGTH = 300


@dataclass(slots=True)
class Passage:
    """A block before it is judged."""

    text: str
    kind: Kind
    linked: int  # characters in links
    emphasised: int
    links: int
    pictures: int  # since the passage before
    parts: int  # items or cells
    inline: list[Element]  # the first of the markup inside
    wrappers: list[Element]  # the nodes that hold only this, innermost first: the paper's rank b

    @property
    def is_h1(self) -> bool:
        return self.kind == "heading" and any(tag == "h1" for tag, _ in self.wrappers)


@dataclass(slots=True)
class Container:
    """A node of rank a, with the nodes that only wrap it. It holds `passages[start:stop]`."""

    start: int
    stop: int
    elements: list[Element]


@dataclass
class Outline:
    passages: list[Passage] = field(default_factory=list)
    containers: list[Container] = field(default_factory=list)  # each after those inside it
    title: str = ""
    stated: dict[str, str] = field(default_factory=dict)  # by <meta>, the canonical link and a "saved from" comment
    json_ld: list[str] = field(default_factory=list)

    @cached_property
    def headline(self) -> int | None:
        """Which passage is the page's title: the heading that repeats most of the stated one, or the first <h1>."""
        headings = {
            index: passage
            for index, passage in enumerate(self.passages)
            if passage.kind == "heading" and len(passage.text) <= _MAX_TITLE_LENGTH
        }
        titles = [folded(title[:_MAX_TITLE_LENGTH]) for title in (self.title, self.stated.get("og:title", "")) if title]
        if not titles:
            return next((index for index, heading in headings.items() if heading.is_h1), None)
        repeats = [
            (len(name), heading.is_h1, -index)
            for index, heading in headings.items()
            if (name := folded(heading.text))
            and any(
                f" {name} " in f" {title} " and len(name) > len(title) * (0.2 if heading.is_h1 else 0.5)
                for title in titles
            )
        ]
        return -max(repeats)[2] if repeats else None
