"""Starting and stopping, for the commands that run until they are told to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.cache import cache
from django.core.management.base import CommandError


def require_redis_if_configured() -> None:
    if not settings.REDIS_URL:
        return
    from redis import RedisError  # slow to import, and unused on the embedded default

    try:
        cache.get("reachable")
    except RedisError as error:
        raise CommandError(f"The Redis server of REDIS_URL cannot be used: {error}") from error


@contextmanager
def until_stopped() -> Iterator[None]:
    """Makes SIGTERM and Ctrl-C alike unwind the block and end it quietly."""
    for stop in (signal.SIGTERM, signal.SIGINT):  # a shell starts its background commands with SIGINT ignored
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
