"""Rank a library's items for some words, a photo or one of themselves, and suggest tags."""

from mediaretrieval.engine.documents import Document
from mediaretrieval.engine.ranking.index import LibraryIndex
from mediaretrieval.engine.ranking.ranker import METHODS, Hit, Results, search
from mediaretrieval.engine.ranking.snippets import Snippet
from mediaretrieval.engine.ranking.suggestions import Suggestion, suggest_tags

__all__ = [
    "METHODS",
    "Document",
    "Hit",
    "LibraryIndex",
    "Results",
    "Snippet",
    "Suggestion",
    "search",
    "suggest_tags",
]
