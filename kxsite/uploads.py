"""Receives all the files of a form into one temporary file.

Django's own handler keeps a descriptor open for each file, and a folder of thousands exhausts the process's limit.
"""

import io
import tempfile
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class Spool:
    """A temporary file that lasts until the last upload in it is closed."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115

    def __del__(self) -> None:
        self.file.close()


class SpoolSlice(io.RawIOBase):
    """One upload's bytes, as a read-only file of their own."""

    def __init__(self, spool: Spool, start: int, size: int) -> None:
        self._spool: Spool | None = spool
        self._start, self._size, self._position = start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        self._position = max(0, origin + offset)
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._spool is None:
            raise ValueError("read of a closed upload")
        self._spool.file.seek(self._start + self._position)
        chunk = self._spool.file.read(max(0, min(len(buffer), self._size - self._position)))
        buffer[: len(chunk)] = chunk
        self._position += len(chunk)
        return len(chunk)

    def close(self) -> None:
        self._spool = None
        super().close()


class SpoolingUploadHandler(FileUploadHandler):
    _spool: Spool

    def handle_raw_input(self, *args: Any, **kwargs: Any) -> None:
        self._spool = Spool()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self._spool.file.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        content: Any = SpoolSlice(self._spool, self._spool.file.tell() - file_size, file_size)
        return UploadedFile(content, self.file_name, self.content_type, file_size, self.charset)

    def upload_complete(self) -> None:
        del self._spool
