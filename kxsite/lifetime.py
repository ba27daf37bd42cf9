"""Starting and stopping, for the commands that run until they are told to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.management.base import CommandError


def require_redis_if_configured() -> None:
    if not settings.REDIS_URL:
        return
    from redis import Redis, RedisError  # slow to import, and unused on the embedded default

    try:
        with Redis.from_url(settings.REDIS_URL, socket_timeout=10, socket_connect_timeout=10) as server:
            server.ping()
    except RedisError as error:
        raise CommandError(f"The Redis server of REDIS_URL cannot be used: {error}") from error


@contextmanager
def until_stopped() -> Iterator[None]:
    """Makes SIGTERM and Ctrl-C alike unwind the block and end it quietly."""
    for stop in (signal.SIGTERM, signal.SIGINT):  # a shell starts its background commands with SIGINT ignored
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
