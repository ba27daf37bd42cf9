"""The curator's pages. They parse a request and call a service; none saves a row whole."""

from mediaretrieval.admin import clusters, history, items, libraries, tags

__all__ = ["clusters", "history", "items", "libraries", "tags"]
