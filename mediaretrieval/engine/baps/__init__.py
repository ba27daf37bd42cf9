"""BAPS: web pages split into blocks, with content told from noise. See docs/internals/library-search.md."""

from mediaretrieval.engine.baps.markup import is_html
from mediaretrieval.engine.baps.page import Page
from mediaretrieval.engine.baps.segmenter import VERSION, segment

__all__ = ["VERSION", "Page", "is_html", "segment"]
