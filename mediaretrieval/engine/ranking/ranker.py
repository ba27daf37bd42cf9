"""Search a library: match, filter, then let the clusters rank."""

from dataclasses import dataclass, field, replace

import numpy as np

from kxsite.engine.arrays import best
from kxsite.engine.encoders import TextEncoders
from kxsite.engine.text import wordnet
from kxsite.engine.text.query import Query
from kxsite.engine.text.spelling import Corrections
from kxsite.engine.text.terms import terms
from mediaretrieval.engine.placements import NO_CLUSTER
from mediaretrieval.engine.ranking import cluster_rank
from mediaretrieval.engine.ranking.exclusion import Exclusion
from mediaretrieval.engine.ranking.filters import Filter, passing, split_filters
from mediaretrieval.engine.ranking.image_scores import by_example, by_photo, by_words
from mediaretrieval.engine.ranking.index import LibraryIndex
from mediaretrieval.engine.ranking.match import Ground, Match
from mediaretrieval.engine.ranking.page_scores import PassageScores
from mediaretrieval.engine.ranking.phrases import Phrases, read
from mediaretrieval.engine.ranking.reasons import reasons
from mediaretrieval.engine.ranking.snippets import Snippet
from mediaretrieval.engine.ranking.spelling import corrected

METHODS = ("default", "published", "keywords")  # the last is plain BM25, the baseline of the evaluation
KINDS = ("image", "page")


@dataclass(frozen=True)
class Hit:
    id: int
    score: float  # orders the hits of one search, and means nothing beyond it
    reasons: list[str]
    snippet: Snippet | None = None  # of a page
    coverage: float = 0.0  # the share of the query that it answers
    chance: float = 1.0  # that it is relevant
    is_likely: bool = True  # or else it is a looser match


@dataclass(frozen=True)
class Results:
    hits: list[Hit] = field(default_factory=list)
    total: int = 0  # of the likely items, within the limit or not
    looser: int = 0  # and of the rest
    text: str = ""  # as it was searched for
    corrections: Corrections = field(default_factory=list)
    note: str = ""  # for the visitor, if quoted words were not required


@dataclass(frozen=True)
class _Request:
    text: str  # without the filters
    filters: list[Filter]
    photo: np.ndarray | None
    example: int | None  # a row
    method: str
    encoders: TextEncoders


@dataclass(frozen=True)
class _Ranking:
    rows: np.ndarray  # those that are found: the likely ones and then the rest, each best first
    scores: np.ndarray  # of every row
    chances: np.ndarray
    likely: np.ndarray  # a mask


@dataclass(frozen=True)
class _Side:
    """The images or the pages. Each kind is judged against its own kind, which puts both on one scale."""

    rows: np.ndarray  # a mask
    query: Query
    match: Match
    scores: np.ndarray
    exclusion: Exclusion
    passage_scores: PassageScores | None = None

    def hit(self, index: LibraryIndex, row: int, ranking: _Ranking) -> Hit:
        snippet = self.passage_scores.quote(row) if self.passage_scores else None
        why = reasons(index, self.match, row)
        score, chance, is_likely = float(ranking.scores[row]), float(ranking.chances[row]), bool(ranking.likely[row])
        return Hit(int(index.ids[row]), score, why, snippet, self.match.coverage(row), chance, is_likely)


def search(
    index: LibraryIndex,
    text: str = "",
    *,
    photo: np.ndarray | None = None,
    like: int | None = None,
    clusters: np.ndarray | None = None,
    method: str = "default",
    limit: int = 50,
    visible: np.ndarray | None = None,
    encoders: TextEncoders | None = None,
    kind: str | None = None,
    looser: bool = False,
    correct: bool = True,
) -> Results:
    """Rank the items for any mix of words, a photo's vector and the id of an item to resemble.

    `clusters` holds each row's cluster id, or -1. `visible` masks the rows that may be shown. `kind` is "image" or
    "page" for that kind alone. A photo finds only images, and an item only its own kind. With `looser`, the
    likely items are followed by the rest of those for which there is any reason. `correct` has typos corrected.
    """
    if method not in METHODS:
        raise ValueError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")
    if kind and kind not in KINDS:
        raise ValueError(f"The kind must be one of {', '.join(KINDS)}, not {kind!r}.")
    example = None if like is None else index.row_of(like)
    if like is not None and example is None:
        return Results()
    encoders, visible = encoders or TextEncoders(), np.ones(len(index), bool) if visible is None else visible
    text, corrections = corrected(index, text, visible, encoders) if correct and method != "keywords" else (text, [])
    request = _Request(*split_filters(text), photo, example, method, encoders)
    among = _candidates(index, request, kind) & visible
    sides = [
        side(index, request) for side, rows in ((_images, ~index.is_page), (_pages, index.is_page)) if among[rows].any()
    ]
    clusters = np.full(len(index), NO_CLUSTER) if clusters is None else clusters
    phrases = Phrases.of(index, request.text, among)
    ranking = _ranked(index, request, sides, among, clusters, phrases)
    results = _results(index, sides, ranking, limit, looser)
    return replace(results, text=text, corrections=corrections, note=phrases.note)


def _candidates(index: LibraryIndex, request: _Request, kind: str | None) -> np.ndarray:
    among = passing(index, request.filters)
    if kind:
        among &= index.is_page == (kind == "page")
    if request.photo is not None:
        among &= ~index.is_page
    if request.example is not None:
        among &= index.is_page == index.is_page[request.example]
        among[request.example] = False
    return among


def _images(index: LibraryIndex, request: _Request) -> _Side:
    query, rows = read(request.text), ~index.is_page
    encoders = request.encoders if request.method == "default" else TextEncoders()
    scored = _by_plain_method(index, request, query) or _by_default(
        index, request, by_words(index, query.wanted, request.encoders), rows
    )
    return _Side(rows, query, *scored, Exclusion.of(index, query.unwanted, encoders))


def _pages(index: LibraryIndex, request: _Request) -> _Side:
    # The page that answers "bread without gluten" or "module not found" is the very one that has those words.
    query = read(request.text, negations=False)
    encoders = TextEncoders(request.encoders.sentences if request.method == "default" else None)
    passage_scores = PassageScores.of(index, query, encoders)
    scored = _by_plain_method(index, request, query) or _by_default(
        index, request, passage_scores.match(), index.is_page
    )
    return _Side(index.is_page, query, *scored, Exclusion.of_pages(index, query.unwanted), passage_scores)


def _by_plain_method(index: LibraryIndex, request: _Request, query: Query) -> tuple[Match, np.ndarray] | None:
    if request.method == "keywords":
        scores = index.keywords.scores(query.wanted)
        return Match(len(index), grounds=[("Has some of your words", scores > 0)], chances=[scores > 0]), scores
    # The published method compares descriptions and nothing else. With none to compare, the picture stands in.
    if request.method == "published" and (asked := _described(index, query, request.example)):
        scores = index.descriptions.semsim(wordnet.load(), asked)
        related = [("Its description is related in meaning", ~index.is_page), ("Is related in meaning", index.is_page)]
        grounds = [(reason, rows & (scores > 0)) for reason, rows in related]
        return Match(len(index), grounds=grounds, chances=[scores > 0]), scores
    return None


def _by_default(index: LibraryIndex, request: _Request, match: Match, rows: np.ndarray) -> tuple[Match, np.ndarray]:
    if request.photo is not None:
        match += by_photo(index, request.photo)
    if request.example is not None:
        match += by_example(index, request.example)
    match.signals = [replace(signal, known=signal.known & rows) for signal in match.signals]
    # A long text has the words and names of a long query by chance, so only a topic earns a page the bonuses.
    return match, match.fused() if match.is_specific and index.is_page[rows].any() else match.scores()


def _described(index: LibraryIndex, query: Query, example: int | None) -> list[str]:
    own = [] if example is None else [index.terms.names[term] for term in index.described[example]]
    return terms(wordnet.load(), query.wanted) + own


def _ranked(
    index: LibraryIndex,
    request: _Request,
    sides: list[_Side],
    among: np.ndarray,
    clusters: np.ndarray,
    phrases: Phrases,
) -> _Ranking:
    scores, chances = np.zeros(len(index)), np.zeros(len(index))
    allowed, found, likely = np.zeros((3, len(index)), bool)
    for side in sides:
        own = among & side.rows & ~side.exclusion.barred
        side.match.grounds += phrases.grounds
        if filtering := _grounds_of_filters(index, request, side.query):
            side.match.grounds += filtering
            side.match.chances.append(own)
        allowed |= own
        found |= own & side.match.found()
        scores[side.rows] = side.scores[side.rows]
        if request.method == "default":
            ranked = cluster_rank.by_mean(side.scores, clusters, own, side.match.is_specific)
            scores[side.rows] = (ranked + side.exclusion.adjustment)[side.rows]
        seeks_many = side.passage_scores is not None or request.example is not None
        chances[side.rows] = phrases.applied_to(side.match.relevance(scores, own, seeks_many))[side.rows]
        likely[own & found] = side.match.likely(chances[own & found])
    if request.method == "published" and sides:
        scores = cluster_rank.by_sum(scores, clusters, allowed)
    rows = np.flatnonzero(found)
    scores -= ~likely * (np.ptp(scores[rows]) + 1 if len(rows) else 0)
    return _Ranking(rows[best(scores[rows], len(rows))], scores, chances, likely)


def _grounds_of_filters(index: LibraryIndex, request: _Request, query: Query) -> list[Ground]:
    """Whatever passes the filters is a result if the query does nothing but filter."""
    if request.photo is not None or request.example is not None or terms(wordnet.load(), query.wanted):
        return []
    grounds = [(each.reason, each.items(index) != each.minus) for each in request.filters]
    return grounds + [("Has nothing that you ruled out", np.ones(len(index), bool))] * bool(query.unwanted)


def _results(index: LibraryIndex, sides: list[_Side], ranking: _Ranking, limit: int, looser: bool) -> Results:
    likely = ranking.rows[ranking.likely[ranking.rows]]
    return Results(
        hits=[
            side.hit(index, row, ranking)
            for row in (ranking.rows if looser else likely)[:limit]
            for side in sides
            if side.rows[row]
        ],
        total=len(likely),
        looser=len(ranking.rows) - len(likely),
    )
