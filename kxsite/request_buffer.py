"""waitress keeps a large request in a temporary file, and drops the connection if there is no room for it.

This reads such a request to its end instead, since a browser shows no answer that comes sooner, and names the cause.
"""

from contextlib import suppress

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from kxsite import errors


class NoRoom(Error):
    code = 507
    reason = "Insufficient Storage"


class Buffer(OverflowableBuffer):
    is_lost = False

    def append(self, data: bytes) -> None:
        if self.is_lost:
            return
        try:
            super().append(data)
        except OSError as error:
            if not errors.is_disk_full_error(error):
                raise
            self.is_lost = True
            with suppress(OSError):  # closing tries the failed write again
                self.close()


class Parser(HTTPRequestParser):
    def parse_header(self, header: bytes) -> None:
        super().parse_header(header)
        if self.body_rcv is not None:
            self.body_rcv.buf = Buffer(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.completed and self.body_rcv is not None and self.body_rcv.buf.is_lost:
            self.error = NoRoom(errors.NOT_SAVED_DISK_FULL)
        return consumed


class Channel(HTTPChannel):
    parser_class = Parser
