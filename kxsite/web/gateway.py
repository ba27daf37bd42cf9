"""The ASGI application. It receives and sends on the event loop, so a slow client never holds a view's thread.

Django's own ASGI handler stores a whole body before any middleware sees its sender, gives each request a new thread
and so a new database connection, and gathers a streamed download in memory. The WSGI adapters either store the body
first too, or have the view's thread wait for the client.
"""

import asyncio
import io
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.db import connections
from django.http import HttpResponseBase

from kxsite import errors
from kxsite.middleware import ADMISSION, Admission, Admitted

THREADS = 8
EXPORTS_AT_WORK = 2  # more would only take the interpreter from the views
SMALL_BODY_BYTES = 64 * 1024  # which anyone may send, and which stays in memory
VISITOR_BODY_SECONDS = 300
BLOCK_BYTES = 256 * 1024

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Answer = tuple[HttpResponseBase, bytes | None]  # with its content, unless that has to be streamed


class ClientGone(Exception):
    pass


class Refused(Exception):
    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class Gateway:
    def __init__(self, scheme: str = "http") -> None:
        self.scheme = scheme
        self.handler = BaseHandler()
        self.handler.load_middleware()
        self.threads = ThreadPoolExecutor(THREADS, "view")
        self.export_turns = asyncio.Semaphore(EXPORTS_AT_WORK)
        self.visitors_bytes = 0  # in the bodies that all visitors together have here now

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        with suppress(ClientGone):
            await Exchange(self, scope | {"scheme": self.scheme}, receive, send).run()


class Exchange:
    """One request and its response."""

    def __init__(self, gateway: Gateway, scope: Message, receive: Receive, send: Send) -> None:
        self._gateway, self._scope, self._receive, self._send = gateway, scope, receive, send
        self._admitted: Admitted | None = None
        self._has_more = True
        self._visitor_bytes = 0

    async def run(self) -> None:
        body = SpooledTemporaryFile(SMALL_BODY_BYTES)  # noqa: SIM115
        refusal = None
        try:
            await self._receive_body(body)
            response, content = await self._ask_django(body, body.tell(), Admission.GRANTED if self._admitted else None)
        except Refused as refused:
            response, content = refusal = refused.answer
        finally:
            self._gateway.visitors_bytes -= self._visitor_bytes
            with suppress(OSError):  # closing tries a failed write again
                body.close()
        if content is None:
            await self._stream(response)
        elif refusal:
            await self._refuse(response, content)
        else:
            await self._start(response)
            await self._write(content)

    async def _receive_body(self, body: IO[bytes]) -> None:
        declared = next((int(value) for name, value in self._scope["headers"] if name == b"content-length"), 0)
        try:
            async with asyncio.timeout(None) as deadline:
                await self._require_admission(declared, deadline)
                async for chunk in self._chunks():
                    await self._require_admission(body.tell() + len(chunk), deadline)  # a chunked body declares nothing
                    await self._store(body, chunk)
        except TimeoutError:
            raise self._refusal(408, "The request took too long to arrive. Send a smaller photo.") from None
        except OSError as error:
            if errors.is_disk_full_error(error):
                raise self._refusal(507, errors.NOT_SAVED_DISK_FULL) from error
            raise

    async def _require_admission(self, length: int, deadline: asyncio.Timeout) -> None:
        """Puts the headers alone through the middleware, which knows who may send how much."""
        if length <= (self._admitted.max_bytes if self._admitted else SMALL_BODY_BYTES):
            return
        response, content = await self._ask_django(io.BytesIO(), length, Admission.ASKED)
        if not isinstance(response, Admitted):
            raise Refused((response, content))
        self._admitted = response
        if not response.is_trusted:
            deadline.reschedule(asyncio.get_running_loop().time() + VISITOR_BODY_SECONDS)

    async def _store(self, body: IO[bytes], chunk: bytes) -> None:
        if self._admitted is None:
            body.write(chunk)
            return
        if not self._admitted.is_trusted:
            # Counted as it arrives, or a declared length alone would take the room from others.
            if self._gateway.visitors_bytes + len(chunk) > settings.MAX_ALL_VISITORS_UPLOAD_BYTES:
                raise self._refusal(503, "KX is busy receiving other uploads. Try again in a moment.")
            self._gateway.visitors_bytes += len(chunk)
            self._visitor_bytes += len(chunk)
        await asyncio.to_thread(_write_through, body, chunk)

    async def _chunks(self) -> AsyncIterator[bytes]:
        while self._has_more:
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise ClientGone
            self._has_more = message["more_body"]
            yield message["body"]

    def _refusal(self, status: int, reason: str) -> Refused:
        response = errors.error_response(ASGIRequest(self._scope, io.BytesIO()), status, reason)
        return Refused((response, response.content))

    async def _ask_django(self, body: IO[bytes], length: int, admission: Admission | None) -> Answer:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._gateway.threads, self._run_view, body, length, admission)

    def _run_view(self, body: IO[bytes], length: int, admission: Admission | None) -> Answer:
        signals.request_started.send(sender=Gateway, scope=self._scope)
        body.seek(0)
        request = ASGIRequest(self._scope, body)
        request.META.update({"CONTENT_LENGTH": str(length), ADMISSION: admission})
        response: Any = self._gateway.handler.get_response(request)
        is_head = request.method == "HEAD"
        if response.streaming and not is_head and int(response.get("Content-Length", BLOCK_BYTES)) >= BLOCK_BYTES:
            return response, None
        try:
            return response, b"" if is_head else b"".join(response)
        finally:
            response.close()

    async def _refuse(self, response: HttpResponseBase, content: bytes) -> None:
        """Answers at once, then discards the rest of the body.

        Closing sooner would reset the connection, and a browser or proxy that is still sending would lose the answer.
        """
        response["Connection"], response["Content-Length"] = "close", len(content)
        await self._start(response)
        await self._write(content, more=True)
        async for _ in self._chunks():
            pass
        await self._write(b"")

    async def _stream(self, response: Any) -> None:
        """In a thread of its own, as the content may come from a database cursor, which must stay in one."""
        loop, thread = asyncio.get_running_loop(), ThreadPoolExecutor(1, "download")
        hung_up = asyncio.ensure_future(self._until_hung_up())
        try:
            await self._start(response)
            blocks = _blocks(response)
            is_file = response.has_header("Content-Length")
            while True:
                async with nullcontext() if is_file else self._gateway.export_turns:
                    block = b"" if hung_up.done() else await loop.run_in_executor(thread, next, blocks, b"")
                await self._write(block, more=bool(block))
                if not block:
                    break
        finally:
            hung_up.cancel()
            thread.submit(response.close)
            thread.submit(connections.close_all)
            thread.shutdown(wait=False)

    async def _until_hung_up(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def _start(self, response: HttpResponseBase) -> None:
        cookies = (("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values())
        headers = [(name.encode(), value.strip().encode("latin-1")) for name, value in (*response.items(), *cookies)]
        await self._send({"type": "http.response.start", "status": response.status_code, "headers": headers})

    async def _write(self, content: bytes, more: bool = False) -> None:
        await self._send({"type": "http.response.body", "body": content, "more_body": more})


def _write_through(file: IO[bytes], chunk: bytes) -> None:
    file.write(chunk)
    file.flush()  # so that a full disk shows here


def _blocks(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Each change of thread costs as much as many small chunks do."""
    block = bytearray()
    for chunk in chunks:
        block += chunk
        if len(block) >= BLOCK_BYTES:
            yield bytes(block)
            block.clear()
    yield bytes(block)
