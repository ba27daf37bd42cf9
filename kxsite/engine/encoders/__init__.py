"""Pretrained encoders of sentences and pictures. Their libraries are slow to import, so each loads on first use."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from kxsite.engine.encoders.cache import VectorCache
from kxsite.engine.encoders.hub import EncoderUnavailable
from kxsite.engine.encoders.minilm import SentenceEncoder, sentences
from kxsite.engine.encoders.siglip import PictureEncoder, pictures

__all__ = [
    "EncoderUnavailable",
    "PictureEncoder",
    "SentenceEncoder",
    "TextEncoder",
    "TextEncoders",
    "VectorCache",
    "downloaded",
    "pictures",
    "sentences",
]


class TextEncoder(Protocol):
    def texts(self, texts: Sequence[str]) -> np.ndarray: ...


class CaptionEncoder(TextEncoder, Protocol):
    def knows(self, word: str) -> bool: ...


@dataclass
class TextEncoders:
    """What a search can encode its words with: to compare them with sentences, and with pictures."""

    sentences: TextEncoder | None = None
    pictures: CaptionEncoder | None = None


def downloaded() -> TextEncoders:
    """The encoders that are on this machine already."""
    found = TextEncoders()
    with suppress(EncoderUnavailable):
        found.sentences = sentences()
    with suppress(EncoderUnavailable):
        found.pictures = pictures()
    return found
