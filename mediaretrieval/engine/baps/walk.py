"""BAPS's walk of the DOM: every run of text becomes a passage, and every node that gathers several a container."""

import re

from mediaretrieval.engine.baps.markup import parse
from mediaretrieval.engine.baps.outline import Container, Element, Outline, Passage
from mediaretrieval.engine.baps.page import CELL_SEPARATOR, Kind

# Nodes that cannot hold content are removed with all that is in them.
REMOVED = frozenset(
    "title script style template svg select datalist textarea iframe noembed canvas audio video annotation "
    "rt rp".split()
)
INLINE = frozenset(
    "a abbr acronym b bdi bdo big br cite code data del dfn em embed font i img input ins kbd link mark meta nobr "
    "picture q ruby s samp small source span strike strong sub sup time track tt u var wbr".split()
)
KINDS: dict[str, Kind] = {"li": "list", "dt": "list", "dd": "list", "td": "table", "th": "table"}
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
ACQUIRING = _HEADINGS.union(
    KINDS,
    "address article aside blockquote body button caption center details dialog div dl fieldset figcaption figure "
    "footer form header hgroup hr html legend main menu nav noscript ol p pre section summary table tbody tfoot thead "
    "tr ul".split(),
)
_JOINED_BY = {"tr": CELL_SEPARATOR} | dict.fromkeys("ul ol dl table tbody".split(), "\n")
_MAX_CELL_LENGTH = 500  # a longer one lays out the page, and must not share a block with the menu beside it
_EMPTY = frozenset("br img input link meta source track embed wbr".split())
_SAVED_FROM = re.compile(r"\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
_INLINE_NOTED = 2
_EMPHASIS = frozenset("b strong em i small".split())
_VISIBLE = re.compile(r"[^\s\u200b-\u200f\u2060\ufeff\ue000-\uf8ff]")  # the last range is where icon fonts live
_BREAK = "\0"  # the parser never passes this character on


def walk(markup: str) -> Outline:
    walker = _DomWalker()
    parse(markup, walker)
    return walker.outline


def _text(pieces: list[str], preformatted: bool) -> str:
    text = "".join(pieces).replace("\xad", "")
    if preformatted:
        return text.replace(_BREAK, "\n").strip()
    if _BREAK in text:
        return "\n".join(" ".join(line.split()) for line in text.split(_BREAK)).strip()
    # A text that is printable has no white space but plain spaces, and asking is quicker than splitting.
    text = text.strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


class _DomWalker:
    """Listens to the parser, with a stack of its own, so that nesting costs no recursion.

    Most of a page's time is spent in `start`, `data` and `end`, so they call nothing for a node without text.
    """

    def __init__(self) -> None:
        self.outline = Outline()
        self.open_tags: list[str] = []
        self._passages = self.outline.passages
        # The open acquiring nodes: each with its depth and its first passage, and how many of its children hold text.
        self._nodes: list[tuple[Element, int, int]] = [(("", {}), 0, 0)]
        self._children = [0]
        self._title: list[str] = []
        self._json_ld: list[str] = []
        self._removed_at = 0  # the depth of the removed node that we are in
        self._in_link = self._in_emphasis = self._in_heading = self._in_pre = 0  # how many such elements are open
        self._after_break = self._after_link = self._in_json_ld = False
        # The run of text and inline markup since an acquiring node last started or ended:
        self._pieces: list[str] = []
        self._inline: list[Element] = []
        self._linked = self._emphasised = self._links = self._pictures = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.open_tags.append(tag)
        if self._removed_at:
            return
        if tag in INLINE:
            self._start_inline(tag, attributes)
        elif tag in REMOVED:
            self._removed_at = len(self.open_tags)
            self._in_json_ld = attributes.get("type") == "application/ld+json"
        elif tag in ACQUIRING or not self._pieces:  # an unknown element inside a sentence is part of it
            if self._pieces:
                self._end_run()
            self._nodes.append(((tag, attributes), len(self.open_tags), len(self._passages)))
            self._children.append(0)
            if tag in _HEADINGS:
                self._in_heading += 1
            elif tag == "pre":
                self._in_pre += 1

    def data(self, text: str) -> None:
        if self._removed_at:
            if self.open_tags[self._removed_at - 1] == "title":
                self._title.append(text)
            elif self._in_json_ld:
                self._json_ld.append(text)
        elif not text.isspace():
            self._pieces.append(text)
            self._after_break = self._after_link = False
            if self._in_link:
                self._linked += len(text.strip())
            if self._in_emphasis:
                self._emphasised += len(text.strip())
        elif self._pieces:
            self._pieces.append(text)

    def end(self, tag: str) -> None:
        depth = len(self.open_tags)
        self.open_tags.pop()
        if self._removed_at:
            if self._removed_at == depth:
                self._removed_at = 0
                if self._title:
                    self.outline.title = self.outline.title or _text(self._title, preformatted=False)
                    self._title.clear()
                elif self._json_ld:
                    self.outline.json_ld.append("".join(self._json_ld))
                    self._json_ld.clear()
        elif self._nodes[-1][1] == depth:
            if self._pieces:
                self._end_run()
            elif self._inline:  # markup around no text says nothing of the next passage
                self._inline, self._links = [], 0
            (element, _, start), children = self._nodes.pop(), self._children.pop()
            if start < len(self._passages):
                self._archive(element, start, children)
            if tag in _HEADINGS:
                self._in_heading -= 1
            elif tag == "pre":
                self._in_pre -= 1
        elif tag == "a":
            self._in_link -= 1
            self._after_link = True
        elif tag in _EMPHASIS:
            self._in_emphasis -= 1

    def comment(self, text: str) -> None:
        if saved := _SAVED_FROM.match(text):
            self.outline.stated.setdefault("saved from", saved[1])

    def close(self) -> None:
        self._end_run()

    def _start_inline(self, tag: str, attributes: dict[str, str]) -> None:
        if tag not in _EMPTY:
            if len(self._inline) < _INLINE_NOTED:
                self._inline.append((tag, attributes))
            if tag == "a":
                self._in_link += 1
                self._links += 1
                if self._after_link and self._pieces:
                    self._pieces.append(" ")  # links that touch are set apart by a style sheet
            elif tag in _EMPHASIS:
                self._in_emphasis += 1
        elif tag == "br":
            self._break_line()
        elif tag == "img":
            self._pictures += 1
        elif tag == "meta":
            name = attributes.get("property") or attributes.get("name") or attributes.get("itemprop", "")
            self.outline.stated.setdefault(name.lower(), attributes.get("content", ""))
        elif tag == "link":
            self.outline.stated.setdefault(attributes.get("rel", "").lower(), attributes.get("href", ""))

    def _break_line(self) -> None:
        if self._after_break and not self._in_pre:
            self._end_run()
        elif self._pieces:
            self._pieces.append(_BREAK)
        self._after_break = True

    def _end_run(self) -> None:
        text = _text(self._pieces, self._in_pre > 0)
        if _VISIBLE.search(text):
            kind = "heading" if self._in_heading else KINDS.get(self._nodes[-1][0][0], "paragraph")
            self._passages.append(
                Passage(text, kind, self._linked, self._emphasised, self._links, self._pictures, 1, self._inline, [])
            )
        self._pieces, self._inline = [], []
        self._linked = self._emphasised = self._links = self._pictures = 0

    def _archive(self, element: Element, start: int, children: int) -> None:
        passages, containers = self._passages, self.outline.containers
        self._children[-1] += 1
        tag, held = element[0], len(passages) - start
        if 1 < held == children and tag in _JOINED_BY and _is_one_block(tag, passages[start:]):
            passages[start:] = [_joined(passages[start:], _JOINED_BY[tag])]
            held = 1
        if held == 1:
            passages[-1].wrappers.append(element)
        elif containers and containers[-1].start == start and containers[-1].stop == len(passages):
            containers[-1].elements.append(element)
        else:
            containers.append(Container(start, len(passages), [element]))


def _is_one_block(tag: str, parts: list[Passage]) -> bool:
    """Whether a node is a plain list, row or table: one passage to each item, cell or row."""
    if not all(part.wrappers for part in parts):
        return False
    if tag == "tr":
        return all(len(part.text) <= _MAX_CELL_LENGTH and "\n" not in part.text for part in parts)
    if tag in ("table", "tbody"):
        return all(part.parts > 1 and part.kind == "table" for part in parts)
    return all(part.parts == 1 for part in parts)


def _joined(parts: list[Passage], separator: str) -> Passage:
    """The first part, grown to hold the others."""
    whole = parts[0]
    whole.text = separator.join([part.text for part in parts])
    whole.kind = "table" if separator != "\n" or whole.parts > 1 else "list"
    for part in parts[1:]:
        whole.linked += part.linked
        whole.emphasised += part.emphasised
        whole.links += part.links
        whole.pictures += part.pictures
        whole.parts += part.parts
    return whole
