"""A bound on statements written in full: a long prefix that is used often makes gigabytes of a small file."""

import io
from collections.abc import Iterable
from typing import Any

from pyoxigraph import Quad, RdfFormat, serialize

from rdfsearch.engine.parsers.notes import Unreadable

MAX_EXPANSION = 200  # terse Turtle grows about ten times, and a long list of numbers about seventy
ALWAYS_ALLOWED_BYTES = 32 * 2**20


class Allowance:
    def __init__(self, file_bytes: int) -> None:
        self.left = ALWAYS_ALLOWED_BYTES + MAX_EXPANSION * file_bytes

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise Unreadable(
                f"its statements, written in full, are over {MAX_EXPANSION} times its size; shorten its IRIs"
            )

    def spelled(self, quads: Iterable[Quad]) -> bytes:
        """As N-Quads."""
        serialize(quads, text := _MeteredText(self), RdfFormat.N_QUADS)
        return text.getvalue()


class _MeteredText(io.BytesIO):
    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance

    def write(self, data: Any) -> int:
        self.allowance.spend(len(data))
        return super().write(data)
