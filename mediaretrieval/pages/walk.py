"""BAPS's walk of the DOM: every run of text becomes a passage, and every node that gathers several a container."""

import re
from dataclasses import dataclass

from mediaretrieval.pages.markup import parse
from mediaretrieval.pages.outline import Container, Outline, Passage
from mediaretrieval.pages.page import Kind

# Nodes that cannot hold content are removed with all that is in them.
REMOVED = frozenset(
    "script style template svg select datalist textarea iframe noembed canvas audio video annotation rt rp".split()
)
INLINE = frozenset(
    "a abbr acronym b bdi bdo big br cite code data del dfn em embed font i img input ins kbd link mark meta nobr "
    "picture q ruby s samp small source span strike strong sub sup time track tt u var wbr".split()
)
KINDS: dict[str, Kind] = {
    **dict.fromkeys("h1 h2 h3 h4 h5 h6".split(), "heading"),
    **dict.fromkeys("li dt dd".split(), "list"),
    **dict.fromkeys("td th".split(), "table"),
}
ACQUIRING = frozenset(KINDS) | frozenset(
    "address article aside blockquote body button caption center details dialog div dl fieldset figcaption figure "
    "footer form header hgroup hr html legend main menu nav noscript ol p pre section summary table tbody tfoot thead "
    "tr ul".split()
)
_JOINED_BY = {"tr": " | "} | dict.fromkeys("ul ol dl table tbody".split(), "\n")
_LONGEST_CELL = 500  # a longer one lays out the page, and must not share a block with the menu beside it
_EMPHASIS = frozenset("b strong em i small".split())
_NAMING = ("class", "id", "role", "itemprop", "data-testid")
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")
_VISIBLE = re.compile(r"[^\s\u200b-\u200f\u2060\ufeff\ue000-\uf8ff]")  # the last range is where icon fonts live
_BREAK = "\0"  # the parser never passes this character on


@dataclass(slots=True)
class _Node:
    tag: str
    attributes: dict[str, str]
    depth: int
    start: int
    kind: Kind
    children: int = 0  # child nodes that hold text


def walk(markup: str) -> Outline:
    walker = _Walker()
    parse(markup, walker)
    return walker.outline


def _label(tag: str, attributes: dict[str, str]) -> str:
    """A node's tag, followed by the names that its author gave it."""
    if not attributes:
        return tag
    names = [attributes[name][:200] for name in _NAMING if name in attributes]
    if "hidden" in attributes or ("style" in attributes and _HIDING_STYLE.search(attributes["style"])):
        names.append("hidden")
    if attributes.get("aria-hidden") == "true":
        names.append("unspoken")
    if attributes.get("href", "").startswith("#"):
        names.append("fragment")
    return " ".join([tag, *names])


class _Run:
    """Text and inline markup, gathered until an acquiring node starts or ends."""

    def __init__(self, pictures: int = 0) -> None:
        self.pieces: list[str] = []
        self.passage = Passage("", pictures=pictures)

    def finish(self, preformatted: bool) -> Passage:
        text = "".join(self.pieces).replace("\xad", "")
        if preformatted:
            self.passage.text = text.replace(_BREAK, "\n").strip()
        else:
            self.passage.text = "\n".join(" ".join(line.split()) for line in text.split(_BREAK)).strip()
        return self.passage


class _Walker:
    """Listens to the parser. It keeps its own stack, so nesting costs no recursion."""

    def __init__(self) -> None:
        self.outline = Outline()
        self.open_tags: list[str] = []
        self._nodes = [_Node("", {}, 0, 0, "paragraph")]
        self._run = _Run()
        self._removed_at = 0  # the depth of the removed node that we are in
        self._links = self._emphasis = self._preformatted = 0  # how many such elements are open
        self._after_break = False
        self._after_link = False
        self._title_pieces: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.open_tags.append(tag)
        if self._removed_at:
            return
        if tag in REMOVED or tag == "title":
            self._removed_at = len(self.open_tags)
        elif tag in INLINE:
            self._start_inline(tag, attributes)
        elif tag in ACQUIRING or not self._run.pieces:  # an unknown element inside a sentence is part of it
            self._enter(tag, attributes)

    def data(self, text: str) -> None:
        if self._removed_at:
            if self._removed_at == len(self.open_tags) and self.open_tags[-1] == "title":
                self._title_pieces.append(text)
        elif not text.isspace():
            self._run.pieces.append(text)
            self._after_break = self._after_link = False
            if self._links:
                self._run.passage.linked += len(text.strip())
            if self._emphasis:
                self._run.passage.emphasised += len(text.strip())
        elif self._run.pieces:
            self._run.pieces.append(text)

    def end(self, tag: str) -> None:
        depth = len(self.open_tags)
        self.open_tags.pop()
        if self._removed_at:
            if self._removed_at == depth:
                self._removed_at = 0
                self._end_title()
        elif tag == "a":
            self._links -= 1
            self._after_link = True
        elif tag in _EMPHASIS:
            self._emphasis -= 1
        elif self._nodes[-1].depth == depth:
            self._end_run()
            self._preformatted -= tag == "pre"
            self._leave(self._nodes.pop())

    def comment(self, text: str) -> None:
        if saved := re.match(r"\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)", text):
            self.outline.stated.setdefault("saved from", saved[1])

    def close(self) -> None:
        self._end_run()

    def _start_inline(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "br":
            self._break_line()
        elif tag == "img":
            self._run.passage.pictures += 1
        elif tag == "meta":
            name = attributes.get("property") or attributes.get("name", "")
            self.outline.stated.setdefault(name.lower(), attributes.get("content", ""))
        elif tag == "link":
            self.outline.stated.setdefault(attributes.get("rel", "").lower(), attributes.get("href", ""))
        elif len(self._run.passage.inline) < 4:
            self._run.passage.inline.append(_label(tag, attributes))
        self._emphasis += tag in _EMPHASIS
        if tag == "a":
            self._links += 1
            self._run.passage.links += 1
            if self._after_link and self._run.pieces:
                self._run.pieces.append(" ")  # links that touch are set apart by a style sheet

    def _break_line(self) -> None:
        if self._after_break and not self._preformatted:
            self._end_run()
        elif self._run.pieces:
            self._run.pieces.append(_BREAK)
        self._after_break = True

    def _end_title(self) -> None:
        self.outline.title = self.outline.title or " ".join("".join(self._title_pieces).split())
        self._title_pieces.clear()

    def _end_run(self) -> None:
        if self._run.pieces:
            passage = self._run.finish(self._preformatted > 0)
            if _VISIBLE.search(passage.text):
                passage.kind = self._nodes[-1].kind
                self.outline.passages.append(passage)
            self._run = _Run()
        elif self._run.passage.inline:  # markup around no text says nothing of the next passage
            self._run = _Run(self._run.passage.pictures)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        self._end_run()
        kind = KINDS.get(tag, "heading" if self._nodes[-1].kind == "heading" else "paragraph")
        self._nodes.append(_Node(tag, attributes, len(self.open_tags), len(self.outline.passages), kind))
        self._preformatted += tag == "pre"

    def _leave(self, node: _Node) -> None:
        passages, containers = self.outline.passages, self.outline.containers
        held = len(passages) - node.start
        if not held:
            return
        self._nodes[-1].children += 1
        if node.tag in _JOINED_BY and 1 < held == node.children and _is_one_block(node.tag, passages[node.start :]):
            passages[node.start :] = [_joined(passages[node.start :], _JOINED_BY[node.tag])]
        label = _label(node.tag, node.attributes)
        if len(passages) - node.start == 1:
            passages[-1].rank = "b"
            passages[-1].wrappers.append(label)
        elif containers and (containers[-1].start, containers[-1].stop) == (node.start, len(passages)):
            containers[-1].labels.append(label)
        else:
            containers.append(Container(node.start, len(passages), [label]))


def _is_one_block(tag: str, parts: list[Passage]) -> bool:
    """Whether a node is a plain list, row or table: one passage to each item, cell or row."""
    if any(part.rank == "a" for part in parts):
        return False
    if tag == "tr":
        return all(len(part.text) <= _LONGEST_CELL and "\n" not in part.text for part in parts)
    if tag in ("table", "tbody"):
        return all(part.parts > 1 and part.kind == "table" for part in parts)
    return all(part.parts == 1 for part in parts)


def _joined(parts: list[Passage], separator: str) -> Passage:
    return Passage(
        text=separator.join(part.text for part in parts),
        kind="table" if separator != "\n" or parts[0].parts > 1 else "list",
        linked=sum(part.linked for part in parts),
        emphasised=sum(part.emphasised for part in parts),
        links=sum(part.links for part in parts),
        pictures=sum(part.pictures for part in parts),
        parts=sum(part.parts for part in parts),
        inline=parts[0].inline,
        wrappers=parts[0].wrappers,
    )
