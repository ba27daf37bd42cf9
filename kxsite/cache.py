"""Redis as the cache, with this process's memory standing in while Redis is away.

Rate limits and the sign-in throttle count in the cache, so they go on too, for each process by itself.
"""

import logging
import time
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

RETRY_SECONDS = 5.0  # so that a Redis that hangs delays few requests

logger = logging.getLogger(__name__)
# When a server that failed may next be asked. Django makes a backend for each thread.
_next_try: dict[str, float] = {}


def _forgiving(name: str) -> Any:
    def call(self: "ForgivingRedisCache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= _next_try.get(self.server, 0):
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError as error:
                _next_try[self.server] = time.monotonic() + RETRY_SECONDS
                logger.warning("Redis cannot be used, so this process caches and counts by itself: %s", error)
        return getattr(self.stand_in, name)(*args, **kwargs)

    return call


class ForgivingRedisCache(RedisCache):
    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        self.server = server
        self.stand_in = LocMemCache(server, params | {"OPTIONS": {"MAX_ENTRIES": 20_000}})

    add, get, set, touch, delete = map(_forgiving, ["add", "get", "set", "touch", "delete"])
    get_many, set_many, delete_many = map(_forgiving, ["get_many", "set_many", "delete_many"])
    has_key, incr, clear = map(_forgiving, ["has_key", "incr", "clear"])
