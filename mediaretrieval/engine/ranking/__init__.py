"""Rank a library's items for some words, a photo or one of themselves, and suggest tags."""

from mediaretrieval.engine.documents import Document
from mediaretrieval.engine.ranking.index import LibraryIndex
from mediaretrieval.engine.ranking.ranker import METHODS, search
from mediaretrieval.engine.ranking.suggestions import suggest_tags

__all__ = ["METHODS", "Document", "LibraryIndex", "search", "suggest_tags"]
