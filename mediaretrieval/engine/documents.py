"""An image or a page as searching and clustering take it, with a page's text cut into passages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np
from scipy import sparse

from kxsite.engine.arrays import unit_vectors
from kxsite.engine.text.query import SplitDescription

MAX_HEADING_LENGTH = 120  # characters of a title that are read with each passage

MAX_PASSAGE_LENGTH = 1000  # characters, which in English are some 220 of the model's 256 tokens
SENTENCE_END = re.compile(r"[.!?][\"”’')]?\s+|[。！？]|\n+")
_SPACE = re.compile(r"\s+")


@dataclass(frozen=True)
class Document:
    id: int
    description: str = ""
    tags: Sequence[str] = ()
    name: str = ""  # of the file
    is_page: bool = False
    title: str = ""
    blocks: Sequence[str] = ()  # a page's kept blocks below its title; none if its content was not captured
    site: str = ""  # the host name in a page's address
    details: Sequence[str] = ()  # its date, camera and credit, which are found as they are spelt and steer no cluster

    @property
    def text(self) -> str:
        """What an image's sentence vector is made from. Empty if nobody has said anything of it, and for a page."""
        return (
            "" if self.is_page else f"{SplitDescription.of(self.description).affirmed} {', '.join(self.tags)}".strip()
        )

    @property
    def content(self) -> str:
        """All that a page says. It is not read for negations, as a description is."""
        return "\n".join([self.title, "".join(self.excerpts)]) if self.is_page else ""

    @cached_property
    def excerpts(self) -> list[str]:
        """A page's text in pieces. Every page has at least one, though it may be empty."""
        return chunk("\n".join(filter(None, [self.description, *self.blocks]))) if self.is_page else []

    @cached_property
    def passages(self) -> list[str]:
        """What a page's sentence vectors are made from: each excerpt under the title, which says what it is about."""
        heading = self.title[:MAX_HEADING_LENGTH]
        return [(text if text.startswith(heading) else f"{heading}\n{text}").strip() for text in self.excerpts]


def chunk(text: str) -> list[str]:
    """The passages in order. Joined, they are the text again."""
    passages, start = [], 0
    while (left := len(text) - start) > MAX_PASSAGE_LENGTH:
        end = _break_near(text, start, ideal=start + left // ceil(left / MAX_PASSAGE_LENGTH))
        passages.append(text[start:end])
        start = end
    return [*passages, text[start:]]


def with_pages(
    documents: Sequence[Document], sentences: np.ndarray | None, passages: np.ndarray | None
) -> np.ndarray | None:
    """A sentence vector for each document: an image's own, and for a page the direction of its passages' mean."""
    if passages is None:
        return sentences
    offsets, count = passage_offsets(documents), len(passages)
    held = sparse.csr_array((np.ones(count, np.float32), np.arange(count), offsets), shape=(len(documents), count))
    pooled = unit_vectors(held @ passages)
    return pooled if sentences is None else np.where(np.diff(offsets)[:, None] > 0, pooled, sentences)


def awaiting_vectors(
    documents: Sequence[Document],
    sentences: np.ndarray | None,
    pictures: np.ndarray | None,
    passages: np.ndarray | None,
) -> np.ndarray:
    """Whether each document lacks a vector that it could have."""
    awaiting = _lacking(sentences, [bool(document.text) for document in documents])
    awaiting |= _lacking(pictures, [not document.is_page for document in documents])
    owners = np.repeat(np.arange(len(documents)), np.diff(passage_offsets(documents)))
    awaiting[owners[_lacking(passages, [bool(text) for each in documents for text in each.passages])]] = True
    return awaiting


def passage_offsets(documents: Sequence[Document]) -> np.ndarray:
    return np.cumsum([0, *(len(document.excerpts) for document in documents)])


def _lacking(vectors: np.ndarray | None, could_have: list[bool]) -> np.ndarray:
    wanted = np.array(could_have, bool)
    return wanted if vectors is None else wanted & ~vectors.any(axis=1)


def _break_near(text: str, start: int, ideal: int) -> int:
    for gap in (SENTENCE_END, _SPACE):
        if ends := [found.end() for found in gap.finditer(text, (start + ideal) // 2, start + MAX_PASSAGE_LENGTH)]:
            return min(ends, key=lambda end: abs(end - ideal))
    return ideal
