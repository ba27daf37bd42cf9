"""The web server, which is uvicorn on a socket of ours, and how long-running commands start and stop."""

import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import CommandError

if TYPE_CHECKING:
    import uvicorn

STOP_WAIT_SECONDS = 5


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family)


def local_host(listener: socket.socket) -> str:
    """The host, as written in a URL, at which this machine reaches the listener."""
    host = listener.getsockname()[0]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]" if ":" in host else host


def create_server(listener: socket.socket) -> "uvicorn.Server":
    """Start it with `run([listener])`."""
    import uvicorn  # workers import this module too

    from kxsite.web import connections
    from kxsite.web.gateway import Gateway

    connections.allow_enough_descriptors()
    config = uvicorn.Config(
        Gateway(scheme=urlsplit(settings.PUBLIC_URL or "http:").scheme),
        interface="asgi3",
        http=connections.Connection,
        ws="none",
        lifespan="off",
        workers=1,
        timeout_keep_alive=connections.SILENCE_SECONDS,
        timeout_graceful_shutdown=STOP_WAIT_SECONDS,
        # Only a proxy on this machine may name the client; anyone else could dodge the rate limits that way.
        proxy_headers=bool(settings.PUBLIC_URL),
        forwarded_allow_ips=local_host(listener).strip("[]"),
        server_header=False,
        log_config=None,
        access_log=False,
    )
    return uvicorn.Server(config)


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
