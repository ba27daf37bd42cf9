"""The curator's pages. They parse a request and call a service; none saves a row whole."""

from rdfsearch.admin import datasets, feedback, history

__all__ = ["datasets", "feedback", "history"]
