"""BAPS: web pages split into blocks, with content told from noise. See docs/segmentation.md."""

from mediaretrieval.pages.markup import is_html
from mediaretrieval.pages.page import Block, Page
from mediaretrieval.pages.segmenting import VERSION, segment

__all__ = ["VERSION", "Block", "Page", "is_html", "segment"]
