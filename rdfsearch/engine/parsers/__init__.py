"""Files to statements, with a report of what was repaired or skipped."""

from rdfsearch.engine.parsers.document import DEFAULT_BASE, ParsedFile, read

__all__ = ["DEFAULT_BASE", "ParsedFile", "read"]
