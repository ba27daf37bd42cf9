"""Quotation marks, which demand a phrase in a typed query, and are mere punctuation in a pasted one."""

import re
from dataclasses import dataclass

import numpy as np

from kxsite.engine.text.query import Query, parse
from kxsite.engine.text.words import words
from mediaretrieval.engine.ranking.index import LibraryIndex
from mediaretrieval.engine.ranking.match import FAINT, SURE, Ground
from mediaretrieval.engine.ranking.mentions import quoting

PROSE = 10  # words outside the marks, from which they are taken for a writer's and not a searcher's
PARAGRAPH = 30  # words, from which a minus is a dash or a bullet
_MINUS = re.compile(r"(?<![^\s,;(])[-−]")


def read(text: str, negations: bool = True) -> Query:
    return parse(_MINUS.sub("", text) if len(words(text)) >= PARAGRAPH else text, negations)


@dataclass(frozen=True)
class Phrases:
    grounds: list[Ground]
    required: np.ndarray | None = None  # the items that have them all, if only those are to count
    note: str = ""

    @classmethod
    def of(cls, index: LibraryIndex, text: str, among: np.ndarray) -> "Phrases":
        query = read(text, negations=False)
        grounds = [(f"Has the phrase “{phrase}”", quoting(index, phrase)) for phrase in query.phrases]
        if not grounds:
            return cls([])
        having = np.all([among, *(items for _, items in grounds)], axis=0)
        if not having.any():
            return cls(grounds, note="Nothing has the quoted words exactly, so they were searched for as plain words.")
        if len(words(query.wanted)) - len(words(" ".join(query.phrases))) >= PROSE:
            return cls(grounds, note="In so long a text, the quoted words were searched for as plain words.")
        return cls(grounds, having)

    def applied_to(self, chances: np.ndarray) -> np.ndarray:
        """What lacks a required phrase is a looser match at best."""
        return chances if self.required is None else np.where(self.required, SURE, np.minimum(chances, FAINT))
