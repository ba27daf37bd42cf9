"""An httpx transport that connects only to permitted addresses and gives up at a deadline.

Both rules sit at the socket. There they cover every redirect, and a name cannot resolve to one address for the check
and to another for the connection.
"""

import socket
import ssl
import time
from collections.abc import Iterable, Sequence
from typing import Any

import httpcore
import httpx

from kxsite.engine.http.addresses import Network, is_permitted

# One dead address of several must leave time for the others.
CONNECT_SECONDS = 10.0


class UnknownHost(Exception):
    pass


class RefusedHost(Exception):
    pass


class Deadline:
    """httpx's own timeouts start afresh with every byte, so a server that drips never meets them."""

    def __init__(self) -> None:
        self._moment = 0.0

    def restart(self, seconds: float) -> None:
        self._moment = time.monotonic() + seconds

    def postpone(self, seconds: float) -> None:
        self._moment += seconds

    def seconds_left(self) -> float:
        seconds = self._moment - time.monotonic()
        if seconds <= 0:
            raise httpcore.TimeoutException
        return seconds


class GuardedTransport(httpx.HTTPTransport):
    def __init__(self, allowed: Sequence[Network], deadline: Deadline) -> None:
        # httpx has no parameter for a network backend. Its constructor only builds `_pool`, and is left uncalled so
        # that a release which renames the attribute fails outright instead of connecting unguarded.
        self._pool = httpcore.ConnectionPool(
            ssl_context=httpx.create_ssl_context(), network_backend=_GuardedBackend(allowed, deadline)
        )


class _GuardedBackend(httpcore.NetworkBackend):
    def __init__(self, allowed: Sequence[Network], deadline: Deadline) -> None:
        self._allowed = allowed
        self._deadline = deadline

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.NetworkStream:
        addresses = [address for address in _resolve(host) if is_permitted(address, self._allowed)]
        if not addresses:
            raise RefusedHost(host)
        for address in addresses[:-1]:
            try:
                return self._connect(address, port)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return self._connect(addresses[-1], port)

    def _connect(self, address: str, port: int) -> httpcore.NetworkStream:
        seconds = min(CONNECT_SECONDS, self._deadline.seconds_left())
        return _TimedStream(httpcore.SyncBackend().connect_tcp(address, port, seconds), self._deadline)


def _resolve(host: str) -> list[str]:
    # A lookup cannot be interrupted; the system resolver's own timeout bounds it.
    try:
        return [str(place[0]) for *_, place in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError) as error:
        raise UnknownHost(host) from error


class _TimedStream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream, deadline: Deadline) -> None:
        self._stream = stream
        self._deadline = deadline

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._deadline.seconds_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._deadline.seconds_left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        self._stream = self._stream.start_tls(ssl_context, server_hostname, self._deadline.seconds_left())
        return self

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
