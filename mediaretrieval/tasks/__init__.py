"""The functions that workers run. A worker finds them through this import of the list of job kinds."""

import mediaretrieval.jobs  # noqa: F401
