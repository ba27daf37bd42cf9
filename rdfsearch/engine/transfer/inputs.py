"""Pairs as arrays. A small network learns matching only if it is shown it, so each token carries how it matches."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from kxsite.engine.text.bm25 import KeywordIndex
from kxsite.engine.text.words import words
from rdfsearch.engine.transfer.pairs import Pair
from rdfsearch.engine.transfer.preprocessing import alternatives, kept, token
from rdfsearch.engine.transfer.statements import Graphs
from rdfsearch.engine.transfer.vocabulary import Vocabulary

QUERY_WORDS = 12
GRAPH_WORDS = 48
PIECE = 12  # a long statement is shown or left out in pieces of this many tokens

# A token's signals. The last is its IDF in a query, and whether it starts a statement in a graph.
SIGNALS = 6
PRESENT, EXACT, SYNONYM, COSINE, IN_NAME, IDF = range(SIGNALS)
STARTS = IDF


@dataclass
class QueryTokens:
    tokens: list[str]
    synonyms: list[set[str]]
    idfs: list[float]  # from 0 for a word that every entity has, to 1 for one that none has

    @classmethod
    def of(cls, text: str, graphs: Graphs) -> "QueryTokens":
        """Of a long text, the rarest words."""
        found = kept(words(text), graphs.preprocess)
        idf = {word: _idf(graphs.index.texts.keywords, word) for word in set(found)}
        rarest = sorted(range(len(found)), key=lambda at: -idf[found[at]])[:QUERY_WORDS]
        found = [found[at] for at in sorted(rarest)]
        return cls(
            [token(word, graphs.preprocess) for word in found],
            [{token(other, graphs.preprocess) for other in alternatives(word)} for word in found],
            [idf[word] for word in found],
        )


@dataclass
class Matches:
    """One row for each pair, padded with zeros."""

    query_numbers: np.ndarray
    query_signals: np.ndarray
    graph_numbers: np.ndarray
    graph_signals: np.ndarray
    links: np.ndarray  # query token × graph token: 2 for the same token, 1 for a synonym

    @classmethod
    def of(cls, graphs: Graphs, vocabulary: Vocabulary, pairs: Sequence[Pair]) -> "Matches":
        return cls.between(graphs, vocabulary, [pair.query for pair in pairs], [pair.entity for pair in pairs])

    @classmethod
    def between(cls, graphs: Graphs, vocabulary: Vocabulary, queries: list[str], entities: list[int]) -> "Matches":
        count = len(queries)
        matches = cls(
            np.zeros((count, QUERY_WORDS), np.int32),
            np.zeros((count, QUERY_WORDS, SIGNALS), np.float32),
            np.zeros((count, GRAPH_WORDS), np.int32),
            np.zeros((count, GRAPH_WORDS, SIGNALS), np.float32),
            np.zeros((count, QUERY_WORDS, GRAPH_WORDS), np.int8),
        )
        read = cache(lambda text: QueryTokens.of(text, graphs))
        for row, (query, entity) in enumerate(zip(queries, entities, strict=True)):
            matches._fill(row, read(query), graphs.tokens(entity), vocabulary)
        matches._add_links()
        return matches

    def _fill(self, row: int, query: QueryTokens, statements: list[list[str]], vocabulary: Vocabulary) -> None:
        tokens, starts = _shown(statements, set(query.tokens).union(*query.synonyms))
        asked, told = slice(len(query.tokens)), slice(len(tokens))
        self.query_numbers[row, asked] = vocabulary.numbers(query.tokens)
        self.graph_numbers[row, told] = vocabulary.numbers(tokens)
        self.query_signals[row, asked, PRESENT] = self.graph_signals[row, told, PRESENT] = 1
        self.query_signals[row, asked, IDF] = query.idfs
        self.graph_signals[row, starts, STARTS] = 1
        self.graph_signals[row, : min(len(statements[0]), PIECE), IN_NAME] = 1
        for at, (wanted, others) in enumerate(zip(query.tokens, query.synonyms, strict=True)):
            self.links[row, at, told] = [2 if word == wanted else word in others for word in tokens]
        cosines = vocabulary.vectors[self.query_numbers[row]] @ vocabulary.vectors[self.graph_numbers[row]].T
        self.query_signals[row, :, COSINE] = cosines.max(axis=1, initial=0)
        self.graph_signals[row, :, COSINE] = cosines.max(axis=0, initial=0)

    def _add_links(self) -> None:
        for signals, axis in ((self.query_signals, 2), (self.graph_signals, 1)):
            strongest = self.links.max(axis=axis)
            signals[..., EXACT] = strongest == 2
            signals[..., SYNONYM] = strongest == 1
        in_name = self.graph_signals[:, None, :, IN_NAME] > 0
        self.query_signals[..., IN_NAME] = ((self.links > 0) & in_name).any(axis=2)


def _shown(statements: list[list[str]], sought: set[str]) -> tuple[list[str], list[int]]:
    """The tokens that fit, and where statements start among them. The name goes first, then what matches most."""
    pieces = [(start, tokens[start : start + PIECE]) for tokens in statements for start in range(0, len(tokens), PIECE)]
    shown: list[str] = []
    starts = []
    for start, piece in (pieces[at] for at in _fitting([piece for _, piece in pieces], sought)):
        if start == 0:
            starts.append(len(shown))
        shown += piece
    return shown, starts


def _fitting(pieces: list[list[str]], sought: set[str]) -> Iterable[int]:
    if sum(map(len, pieces)) <= GRAPH_WORDS:
        return range(len(pieces))
    chosen, room, unseen = [0], GRAPH_WORDS - len(pieces[0]), sought.difference(pieces[0])
    matched = [sought.intersection(piece) for piece in pieces]
    while fitting := [at for at, piece in enumerate(pieces) if len(piece) <= room and at not in chosen]:
        best = max(fitting, key=lambda at: (len(matched[at] & unseen), len(matched[at])))
        chosen.append(best)
        room -= len(pieces[best])
        unseen -= matched[best]
    return sorted(chosen)


def _idf(index: KeywordIndex, word: str) -> float:
    """Scaled to lie between 0 and 1 in a dataset of any size, so that a network can move between datasets."""
    return 1 - math.log1p(index.document_frequency(word)) / math.log1p(index.size)
