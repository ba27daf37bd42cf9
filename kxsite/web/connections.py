"""Limits on what a connection may hold, and for how long.

uvicorn times out only between two requests, takes headers of any size, and with `limit_concurrency` turns newcomers
away in favour of idle connections. This is its HTTP protocol with those put right, for its `http` setting.
"""

import asyncio
import socket
import sys
import time
from typing import cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_CONNECTIONS = 1000
MAX_HEAD_BYTES = 256 * 1024  # of a request's address and headers
MAX_PIPELINED = 16
# Longer than Caddy keeps an idle connection, so that it never sends a request down one that is being closed.
SILENCE_SECONDS = 130


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # asyncio does this only on sockets that it made. Without it a body waits 40 ms behind its headers.
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._heard_at = time.monotonic()
        self._head_bytes = 0
        self._timer = self.loop.call_later(SILENCE_SECONDS, self._drop_if_silent)
        if len(self.connections) > MAX_CONNECTIONS:
            waiting = (other for other in cast(set[Connection], self.connections) if other._waits_for_client())
            min(waiting, key=lambda other: other._heard_at)._drop()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._heard_at = time.monotonic()
        self._head_bytes += len(data)
        super().data_received(data)
        if len(self.pipeline) > MAX_PIPELINED:
            self._drop()
        elif self._head_bytes > MAX_HEAD_BYTES:
            self.send_400_response("The request's address and headers are too long.")

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def pause_writing(self) -> None:
        self._heard_at = time.monotonic()
        super().pause_writing()

    def on_response_complete(self) -> None:
        self._heard_at = time.monotonic()
        super().on_response_complete()

    def shutdown(self) -> None:
        """Only a request that has arrived whole is worth waiting for."""
        if self._is_receiving():
            self._drop()
        else:
            super().shutdown()

    def _is_receiving(self) -> bool:
        return self.cycle is not None and self.cycle.more_body

    def _waits_for_client(self) -> bool:
        return self.cycle is None or self.cycle.response_complete or self._is_receiving() or self.flow.write_paused

    def _drop_if_silent(self) -> None:
        left = self._heard_at + SILENCE_SECONDS - time.monotonic() if self._waits_for_client() else SILENCE_SECONDS
        if left > 0:
            self._timer = self.loop.call_later(left, self._drop_if_silent)
        else:
            self._drop()

    def _drop(self) -> None:
        self.connections.discard(self)
        self.pipeline.clear()
        self.transport.abort()


def allow_enough_descriptors() -> None:
    """A connection may need a file too, and the usual soft limits are 256 and 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 8 * MAX_CONNECTIONS if hard == resource.RLIM_INFINITY else min(8 * MAX_CONNECTIONS, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
