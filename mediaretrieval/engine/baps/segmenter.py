"""A saved page → its title and blocks, each kept or dropped."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mediaretrieval.engine.baps.byline import byline
from mediaretrieval.engine.baps.classifier import shipped
from mediaretrieval.engine.baps.hints import mask
from mediaretrieval.engine.baps.layout import Layout
from mediaretrieval.engine.baps.markup import decode
from mediaretrieval.engine.baps.mhtml import SavedHtml, is_mhtml, main_page
from mediaretrieval.engine.baps.outline import Outline, Passage
from mediaretrieval.engine.baps.page import Block, Page
from mediaretrieval.engine.baps.problems import find_problem, notice
from mediaretrieval.engine.baps.walk import walk

VERSION = 4  # raise it when the walk or the weights change, so that stored pages are segmented again
_ADDRESS = re.compile(r"https?://[\w.-]+(?::\d{1,5})?(?:[/?#]\S*)?", re.IGNORECASE)

_CONFIDENT_THRESHOLD = 0.7
_MIN_THRESHOLD = 0.1
_MAX_REPEATED_WORDS = 12  # words; a price or a button may well come again, but a paragraph is a copy for another screen
_MAX_NAMES = 15
_BOILERPLATE = mask(*"navigation footer aside consent dialog related comments sharing promotion control hidden".split())
_MAIN = mask("main", "article")


def segment(data: bytes, charset: str | None = None, *, as_published: bool = False) -> Page:
    """Split HTML or MHTML into blocks and tell content from noise. `charset` is the one that its server named.

    The paper has no rule for noise beyond its walk, so `as_published` keeps every block.
    """
    saved = main_page(data) if is_mhtml(data) else SavedHtml(data, charset)
    outline = walk(decode(saved.data, saved.charset))
    if saved.address:
        outline.stated.setdefault("saved from", saved.address)
    if as_published or not outline.passages:
        return assemble(outline, [True] * len(outline.passages))
    layout = Layout(outline)
    return assemble(outline, choose(layout, lambda: shipped().probabilities(layout)).tolist())


def choose(layout: Layout, classify: Callable[[], np.ndarray]) -> np.ndarray:
    """Which passages to keep. `classify` gives their probabilities, and is not asked if the markup settles them all."""
    if not _is_plain(layout):
        return _without_copies(layout, _likely(layout, classify()))
    hints = layout.own_markup.hints | np.bitwise_or.reduce(_inherited_hints(layout), axis=1)
    is_menu = (hints & mask("navigation") != 0) & (layout.link_share > 0.5)
    content = _plain_content(layout, hints)
    doubtful = ~content & ~is_menu & (hints & mask("footer") == 0)
    return content | (doubtful & _likely(layout, classify())) if doubtful.any() else content


def assemble(outline: Outline, kept: Sequence[bool]) -> Page:
    """The page that results from keeping or dropping each passage."""
    blocks = [
        Block(passage.kind, passage.text, is_kept, key)
        for passage, is_kept, key in zip(outline.passages, kept, _keys(outline.passages), strict=True)
    ]
    title = outline.title or " ".join(outline.stated.get("og:title", "").split())
    if (headline := outline.headline) is not None:
        blocks[headline] = replace(blocks[headline], kind="title", kept=True)
        title = " ".join(blocks[headline].text.split())
    content = [block.text for block in blocks if block.kept and block.kind != "title"]
    if problem := find_problem(title, content, [block.text for block in blocks if not block.kept]):
        blocks = [replace(block, kept=False) for block in blocks]
    aliases = _stated_addresses(outline)
    return Page(title, blocks, problem, next(filter(_ADDRESS.fullmatch, aliases), ""), aliases, *byline(outline))


def _likely(layout: Layout, probabilities: np.ndarray) -> np.ndarray:
    # Where the classifier is sure of nothing, its best guesses are still worth more than no text.
    confidence = np.average(probabilities, weights=probabilities * layout.sizes)
    return probabilities >= max(_CONFIDENT_THRESHOLD * confidence**2, _MIN_THRESHOLD)


def _keys(passages: list[Passage]) -> list[str]:
    seen: dict[str, int] = {}
    keys = []
    for passage in passages:
        digest = hashlib.blake2b(passage.text.encode(), digest_size=8).hexdigest()
        seen[digest] = seen.get(digest, 0) + 1
        keys.append(f"{digest}-{seen[digest]}")
    return keys


def _stated_addresses(outline: Outline) -> tuple[str, ...]:
    stated = (outline.stated.get(source, "").strip() for source in ("saved from", "canonical", "og:url"))
    return tuple(filter(None, stated))


def _without_copies(layout: Layout, kept: np.ndarray) -> np.ndarray:
    seen = set()
    for place in np.flatnonzero(kept & (layout.sizes > _MAX_REPEATED_WORDS)):
        text = layout.outline.passages[place].text
        kept[place] = text not in seen
        seen.add(text)
    return kept


def _inherited_hints(layout: Layout) -> np.ndarray:
    """A wrapper of the whole page, such as a <form>, marks nothing in it as boilerplate."""
    is_whole = layout.stops - layout.starts == len(layout.sizes)
    hints = layout.container_markup.hints
    return np.where(is_whole, hints & ~mask("control", "footer", "aside", "header"), hints)[layout.ancestors]


def _is_plain(layout: Layout) -> bool:
    """Whether a page has hardly any classes or ids. The classifier learned from sites' templates, which have many."""
    labels = layout.own_markup.labels | layout.container_markup.labels
    return sum(" " in label for label in labels) <= _MAX_NAMES


def _plain_content(layout: Layout, hints: np.ndarray) -> np.ndarray:
    """A plain page is taken at its word: all is content that it does not mark as something else."""
    content = hints & _BOILERPLATE == 0
    for place in np.flatnonzero(hints & mask("noscript")):
        content[place] &= not notice(layout.outline.passages[place].text)
    in_main = content & (hints & _MAIN != 0)
    return in_main if in_main.any() else content & (layout.link_share < 0.5) & (hints & mask("header") == 0)
