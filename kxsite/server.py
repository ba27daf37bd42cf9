"""The web server, which is waitress on a socket of ours, and how long-running commands start and stop."""

import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import waitress
from django.conf import settings
from django.core.management.base import CommandError
from django.core.wsgi import get_wsgi_application

from kxsite import request_buffer

# Room for the form's own framing around the largest allowed upload.
FORM_OVERHEAD_BYTES = 16 * 1024**2


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family)


def local_host(listener: socket.socket) -> str:
    """The host, as written in a URL, at which this machine reaches the listener."""
    host = listener.getsockname()[0]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]" if ":" in host else host


def create_server(listener: socket.socket) -> Any:
    server = waitress.create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=8,
        connection_limit=200,
        max_request_body_size=settings.MAX_UPLOAD_BYTES + FORM_OVERHEAD_BYTES,
        ident="KX",
        **_proxy_options(listener),
    )
    server.channel_class = request_buffer.Channel
    return server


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


def _proxy_options(listener: socket.socket) -> dict[str, Any]:
    if not settings.PUBLIC_URL:
        return {}
    return {
        "url_scheme": urlsplit(settings.PUBLIC_URL).scheme,
        # Only a proxy on this machine may name the client; anyone else could dodge the rate limits that way.
        "trusted_proxy": local_host(listener).strip("[]"),
        "trusted_proxy_headers": "x-forwarded-for",
    }
