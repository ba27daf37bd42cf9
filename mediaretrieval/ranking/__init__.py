"""Rank a library's items for some words, a photo or one of themselves, and suggest tags."""

from mediaretrieval.ranking.entry import Entry
from mediaretrieval.ranking.index import Index
from mediaretrieval.ranking.searching import METHODS, ClusterHit, Hit, Results, search
from mediaretrieval.ranking.snippets import Snippet
from mediaretrieval.ranking.suggestions import Suggestion, suggest_tags

__all__ = [
    "METHODS",
    "ClusterHit",
    "Entry",
    "Hit",
    "Index",
    "Results",
    "Snippet",
    "Suggestion",
    "search",
    "suggest_tags",
]
