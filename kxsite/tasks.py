"""Workers look for each app's `tasks`. Importing these jobs registers them."""

from kxsite.collections.moving import jobs  # noqa: F401
