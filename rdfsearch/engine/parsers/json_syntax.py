"""JSON read with its line numbers, and past its faults. The standard library does neither."""

import json
import re
from collections import deque
from typing import Any, NamedTuple

from rdfsearch.engine.parsers.notes import Notes

_TOKEN = re.compile(r'\s++|//[^\n]*+|"(?:[^"\\\n]++|\\.)*+"|"[^\n]*+|[\[\]{}:,]|[^\s\[\]{}:,"]++')
_IDENTIFIERS = ("@id", "id")
# An object with one of these is a single value, which means something else when a part of it is lost.
_VALUE_KEYS = ("@value", "@list")
_LOST = object()


class Object(dict[str, Any]):
    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str, int] = {}


class _JsonToken(NamedTuple):
    text: str
    line: int


def salvage_json(text: str, notes: Notes) -> list[Any]:
    """The values at the top level of `text`, without their faulty parts."""
    reader = _JsonReader(text, notes)
    values = []
    while reader.tokens:
        if reader.next in ("{", "["):
            values.append(reader.value())
        else:
            reader.drop()
    return [value for value in values if value is not _LOST]


class _JsonReader:
    def __init__(self, text: str, notes: Notes) -> None:
        self.notes = notes
        self.tokens: deque[_JsonToken] = deque()
        self.last_line = 1
        self.losses = 0
        self.is_cut = False
        for token in _TOKEN.findall(text):
            if token.isspace():
                self.last_line += token.count("\n")
            elif token.startswith("//"):
                notes.repaired("a comment, which JSON does not allow, was left out", self.last_line)
            else:
                self.tokens.append(_JsonToken(token, self.last_line))

    @property
    def next(self) -> str:
        return self.tokens[0].text if self.tokens else ""

    def drop(self) -> None:
        token = self.tokens.popleft()
        self._lose(f"not valid JSON: {token.text}", token.line)

    def value(self) -> Any:
        if self.next in ("", ",", "]", "}"):
            return self._lose("a value is missing", self.tokens[0].line) if self.tokens else _LOST
        token = self.tokens.popleft()
        if token.text == "{":
            return self._object(token.line)
        if token.text == "[":
            return self._array()
        return self._plain_value(token)

    def _plain_value(self, token: _JsonToken) -> Any:
        # A bare quotation mark cuts a string into several tokens, and the first must not pass for the whole.
        pieces = [token.text]
        while self.next not in ("", ",", "]", "}", "{") and self.tokens[0].line == token.line and not self._at_key():
            pieces.append(self.tokens.popleft().text)
        may_lack_digits = not self.tokens and not token.text.endswith('"')
        value = _LOST if may_lack_digits or len(pieces) > 1 else _scalar(token.text)
        return self._lose(f"not valid JSON in UTF-8: {''.join(pieces)}", token.line) if value is _LOST else value

    def _array(self) -> list[Any]:
        items = []
        while self.next not in ("", "]", "}") and not self._at_key():
            items.append(self.value())
            self._separator()
        self._closer("]")
        return [item for item in items if item is not _LOST]

    def _object(self, line: int) -> Any:
        members, losses, is_trusted = Object(line), self.losses, True
        while self.next not in ("", "}", "]", "{"):
            if not self._at_key():
                self.drop()
                continue
            token, _ = self.tokens.popleft(), self.tokens.popleft()
            key, before = _scalar(token.text), self.losses
            value = self.value()
            if key is _LOST or key in members:
                self._lose(f"the key {token.text} is malformed or repeated", token.line)
                # A second identifier means that a brace is missing: what follows is about something else.
                is_trusted &= key not in _IDENTIFIERS
            elif key in (*_IDENTIFIERS, "@context") and self.losses > before:
                members[key], members.lines[key], is_trusted = _LOST, token.line, False
            elif not is_trusted:
                self._lose(f"{token.text}: it is not clear what this describes", token.line)
            elif value is not _LOST:
                members[key], members.lines[key] = value, token.line
            self._separator()
        is_cut = not self.tokens
        self._closer("}")
        return members if _means_the_same(members, is_cut, self.losses > losses) else _LOST

    def _at_key(self) -> bool:
        return len(self.tokens) > 1 and self.tokens[1].text == ":" and self.next.startswith('"')

    def _separator(self) -> None:
        if self.next == ",":
            comma = self.tokens.popleft()
            if self.next in ("]", "}"):
                self.notes.repaired("a comma too many was left out", comma.line)
        elif self.next not in ("", "]", "}"):
            self.notes.repaired("a comma is missing", self.tokens[0].line)

    def _closer(self, bracket: str) -> None:
        if self.next == bracket:
            self.tokens.popleft()
        elif self.tokens:
            self.notes.repaired(f"a {bracket} is missing", self.tokens[0].line)
        elif not self.is_cut:
            self.is_cut = True
            self._lose("the file is cut short; only what comes before the cut is read", self.last_line)

    def _lose(self, message: str, line: int) -> object:
        self.losses += 1
        self.notes.skipped(message, line)
        return _LOST


def _scalar(text: str) -> Any:
    try:
        value = json.loads(text, strict=False)
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()  # refuses NaN, and bytes that were not UTF-8
    except ValueError:
        return _LOST
    return value


def _means_the_same(members: Object, is_cut: bool, has_lost_parts: bool) -> bool:
    """Whether what is left of an object still says only what the whole one said."""
    if _LOST in members.values():
        return False
    if any(key in members for key in _VALUE_KEYS):
        return not (is_cut or has_lost_parts)
    if is_cut:
        return any(key in members for key in (*_IDENTIFIERS, "@graph"))
    return not has_lost_parts or bool(members.keys() - {"@type", "@language"})
