"""The curator's pages. They parse a request and call a verb in `editing` or `curating`; none saves a row whole."""

from rdfsearch.admin import datasets, history, judgments, mistakes

__all__ = ["datasets", "history", "judgments", "mistakes"]
