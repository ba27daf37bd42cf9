"""The words that a library knows, and to which a query's typos are corrected."""

import re

import numpy as np

from kxsite.engine.encoders import TextEncoders
from kxsite.engine.text import spelling
from kxsite.engine.text.words import folded, spans
from mediaretrieval.engine import vocabulary
from mediaretrieval.engine.ranking.filters import FILTER_OR_PHRASE
from mediaretrieval.engine.ranking.index import LibraryIndex


def corrected(
    index: LibraryIndex, text: str, visible: np.ndarray, encoders: TextEncoders
) -> tuple[str, spelling.Corrections]:
    """What is quoted, or follows `tag:` or `site:`, stays as it is."""
    free = re.sub(FILTER_OR_PHRASE, lambda found: "." * len(found[0]), text)
    words = [(folded(text[start:end]), start, end) for start, end in spans(free)]
    return _Speller(index, visible, encoders).corrected(text, words)


class _Speller(spelling.Speller):
    def __init__(self, index: LibraryIndex, visible: np.ndarray, encoders: TextEncoders) -> None:
        self.pictures = encoders.pictures if index.picture_scorer else None
        super().__init__(index.keywords, index.terms.names, vocabulary.load().spellings)
        self.visible, self.denials = visible, index.denials

    def has(self, word: str) -> bool:
        """An item that was withdrawn stays in the index for a while, and a correction must not give its words away."""
        return any(keywords.scores(word)[self.visible].any() for keywords in (self.keywords, self.denials))

    def is_word(self, word: str) -> bool:
        return super().is_word(word) or bool(self.pictures and self.pictures.knows(word))
