"""A saved page → its title and blocks."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

from mediaretrieval.pages.choosing import choose
from mediaretrieval.pages.classifier import shipped
from mediaretrieval.pages.layout import Layout
from mediaretrieval.pages.markup import decode
from mediaretrieval.pages.outline import Outline, Passage
from mediaretrieval.pages.page import Block, Page
from mediaretrieval.pages.problems import find_problem
from mediaretrieval.pages.walk import walk

VERSION = 3  # raise it when the walk or the weights change, so that stored pages are segmented again
_ADDRESS = re.compile(r"https?://[\w.-]+(?::\d{1,5})?(?:[/?#]\S*)?", re.IGNORECASE)


def segment(data: bytes, charset: str | None = None) -> Page:
    """Split HTML into blocks and tell content from noise. `charset` is the one that its server named."""
    outline = walk(decode(data, charset))
    if not outline.passages:
        return assemble(outline, [])
    layout = Layout(outline)
    return assemble(outline, choose(layout, shipped().chances(layout)).tolist())


def assemble(outline: Outline, kept: Sequence[bool]) -> Page:
    """The page that results from a verdict on each passage."""
    blocks = [
        Block(passage.kind, passage.text, passage.rank, verdict, key)
        for passage, verdict, key in zip(outline.passages, kept, _keys(outline.passages), strict=True)
    ]
    title = outline.title or " ".join(outline.stated.get("og:title", "").split())
    if (headline := outline.headline) is not None:
        blocks[headline] = replace(blocks[headline], kind="title", kept=True)
        title = " ".join(blocks[headline].text.split())
    content = [block.text for block in blocks if block.kept and block.kind != "title"]
    if problem := find_problem(title, content, [block.text for block in blocks if not block.kept]):
        blocks = [replace(block, kept=False) for block in blocks]
    return Page(title, blocks, problem, _address(outline))


def _keys(passages: list[Passage]) -> list[str]:
    seen: dict[str, int] = {}
    keys = []
    for passage in passages:
        digest = hashlib.blake2b(passage.text.encode(), digest_size=8).hexdigest()
        seen[digest] = seen.get(digest, 0) + 1
        keys.append(f"{digest}-{seen[digest]}")
    return keys


def _address(outline: Outline) -> str:
    stated = (outline.stated.get(source, "").strip() for source in ("saved from", "canonical", "og:url"))
    return next(filter(_ADDRESS.fullmatch, stated), "")
