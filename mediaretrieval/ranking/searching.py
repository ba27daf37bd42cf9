"""Search a library: match, filter, then let the clusters rank."""

from dataclasses import dataclass, field

import numpy as np

from kxsite.encoders import TextEncoders
from kxsite.files.arrays import best
from kxsite.language import wordnet
from kxsite.language.syntax import Query, parse
from kxsite.language.terms import terms
from mediaretrieval.ranking import cluster_rank
from mediaretrieval.ranking.cluster_rank import NO_CLUSTER
from mediaretrieval.ranking.exclusion import Exclusion
from mediaretrieval.ranking.index import Index
from mediaretrieval.ranking.matching import Match, by_example, by_photo, by_words
from mediaretrieval.ranking.mentions import quoting
from mediaretrieval.ranking.reasons import reasons

METHODS = ("default", "published", "keywords")  # the last is plain BM25, the baseline of the evaluation


@dataclass(frozen=True)
class Hit:
    id: int
    score: float  # orders the hits of one search, and means nothing beyond it
    cluster: int | None
    reasons: list[str]


@dataclass(frozen=True)
class ClusterHit:
    id: int
    count: int  # of its members that were found, within the limit or not


@dataclass(frozen=True)
class Results:
    hits: list[Hit] = field(default_factory=list)
    clusters: list[ClusterHit] = field(default_factory=list)  # best first
    total: int = 0


def search(
    index: Index,
    text: str = "",
    *,
    photo: np.ndarray | None = None,
    like: int | None = None,
    clusters: np.ndarray | None = None,
    method: str = "default",
    limit: int = 50,
    visible: np.ndarray | None = None,
    encoders: TextEncoders | None = None,
) -> Results:
    """Rank the items for any mix of words, a photo's vector and the id of an item to resemble.

    `clusters` holds each row's cluster id, or -1. `visible` masks the rows that may be shown.
    """
    if method not in METHODS:
        raise ValueError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")
    example = None if like is None else index.row_of(like)
    if not len(index) or (like is not None and example is None):
        return Results()
    query, encoders = parse(text), encoders or TextEncoders()
    clusters = np.full(len(index), NO_CLUSTER) if clusters is None else clusters
    match, scores = _own_scores(index, query, photo, example, method, encoders)
    exclusion = Exclusion.of(index, query.unwanted, encoders if method == "default" else TextEncoders())
    allowed = np.all([~exclusion.barred, *(quoting(index, phrase) for phrase in query.phrases)], axis=0)
    if visible is not None:
        allowed &= visible
    if example is not None:
        allowed[example] = False
    if method == "default":
        scores = cluster_rank.by_mean(scores, clusters, allowed, match.is_specific) + exclusion.adjustment
    elif method == "published":
        scores = cluster_rank.by_sum(scores, clusters, allowed)
    match.grounds += _grounds_of_syntax(index, query, by_words_alone=photo is None and example is None)
    return _results(index, match, scores, clusters, np.flatnonzero(allowed & match.found()), limit)


def _own_scores(
    index: Index, query: Query, photo: np.ndarray | None, example: int | None, method: str, encoders: TextEncoders
) -> tuple[Match, np.ndarray]:
    if method == "keywords":
        scores = index.keywords.scores(query.wanted)
        return Match(len(index), grounds=[("Has some of your words", scores > 0)]), scores
    # The published method compares descriptions and nothing else. With none to compare, the picture stands in.
    if method == "published" and (asked := _described(index, query, example)):
        scores = index.descriptions.semsim(wordnet.load(), asked)
        return Match(len(index), grounds=[("Its description is related in meaning", scores > 0)]), scores
    match = by_words(index, query.wanted, encoders)
    if photo is not None:
        match += by_photo(index, photo)
    if example is not None:
        match += by_example(index, example)
    return match, match.scores()


def _described(index: Index, query: Query, example: int | None) -> list[str]:
    own = [] if example is None else [index.terms.names[term] for term in index.described[example]]
    return terms(wordnet.load(), query.wanted) + own


def _grounds_of_syntax(index: Index, query: Query, by_words_alone: bool) -> list[tuple[str, np.ndarray]]:
    """Whatever passes the filters is a result if it has a quoted phrase, or if the query only rules things out."""
    passing = np.ones(len(index), bool)
    grounds = [(f"Has the phrase “{phrase}”", passing) for phrase in query.phrases]
    if query.unwanted and by_words_alone and not terms(wordnet.load(), query.wanted):
        grounds.append(("Has nothing that you ruled out", passing))
    return grounds


def _results(
    index: Index, match: Match, scores: np.ndarray, clusters: np.ndarray, found: np.ndarray, limit: int
) -> Results:
    ranked = found[best(scores[found], len(found))]
    ids, firsts, counts = np.unique(clusters[ranked], return_index=True, return_counts=True)
    return Results(
        hits=[
            Hit(int(index.ids[row]), float(scores[row]), _cluster(clusters[row]), reasons(index, match, row))
            for row in ranked[:limit]
        ],
        clusters=[ClusterHit(int(ids[at]), int(counts[at])) for at in np.argsort(firsts) if ids[at] != NO_CLUSTER],
        total=len(found),
    )


def _cluster(cluster: int) -> int | None:
    return None if cluster == NO_CLUSTER else int(cluster)
