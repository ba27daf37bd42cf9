"""The curator's pages. They parse a request and call a verb in `editing` or `curating`; none saves a row whole."""

from mediaretrieval.admin import clusters, history, items, libraries, suggestions

__all__ = ["clusters", "history", "items", "libraries", "suggestions"]
