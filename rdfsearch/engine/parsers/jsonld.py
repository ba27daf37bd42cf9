"""JSON-LD. pyoxigraph is given no means of loading a context, so it cannot fetch one."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from rdfsearch.engine.parsers import iris, prefixes, schema_org
from rdfsearch.engine.parsers.expansion import Allowance
from rdfsearch.engine.parsers.json_bounds import TOO_DEEP, check_bounds
from rdfsearch.engine.parsers.json_syntax import Object, salvage_json
from rdfsearch.engine.parsers.notes import Notes, Unreadable
from rdfsearch.engine.parsers.statements import Statements, cause

# These say what an object is; without any one of them the rest would mean something else.
_FRAME_KEYS = {"@context", "@id", "id", "@value", "@language", "@direction", "@list"}
_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"|\n')

# Each trial parses the context again, so many faults under a long context would cost their product.
MAX_TRIAL_BYTES_PER_BYTE = 200
ALWAYS_ALLOWED_TRIAL_BYTES = 2**24

Embedding = Callable[[Any], Any]


def read_jsonld(data: bytes, base: str, statements: Statements, notes: Notes) -> str:
    text = data.decode(errors="surrogateescape")
    try:
        quads = _quads(text, base, notes)
    except RecursionError as error:
        raise Unreadable(TOO_DEEP) from error
    statements.add(_TermChecker(text, notes).valid(quads))
    if not statements and '"@' not in text:
        raise Unreadable("it is JSON, but not JSON-LD: it has no @context")
    return "JSON-LD"


def _quads(text: str, base: str, notes: Notes) -> list[Quad]:
    with suppress(ValueError, SyntaxError):
        document = json.loads(text, object_pairs_hook=_without_repeats)
        check_bounds([document], len(text))
        return _parse(_dumped(_offline(document)), base)
    values = [item for value in salvage_json(text, notes) for item in (value if isinstance(value, list) else [value])]
    check_bounds(values, len(text))
    pruner = _JsonPruner(base, notes, ALWAYS_ALLOWED_TRIAL_BYTES + MAX_TRIAL_BYTES_PER_BYTE * len(text))
    return _parse(_dumped(pruner.sound_part(_offline(values), lambda value: value, 1) or []), base)


def _dumped(document: Any) -> bytes:
    return json.dumps(document, ensure_ascii=False, allow_nan=False).encode()


def _parse(data: bytes, base: str) -> list[Quad]:
    quads, allowance = [], Allowance(len(data))
    # Unless it is lenient, the parser drops a statement with an invalid IRI without a word.
    for quad in parse(data, RdfFormat.JSON_LD, base_iri=base, lenient=True):
        allowance.spend(len(str(quad)))
        quads.append(quad)
    return quads


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("a key is repeated")
    return members


def _offline(value: Any) -> Any:
    """`value`, with each reference to schema.org's context replaced by the context itself."""
    if isinstance(value, list):
        for item in value:
            _offline(item)
    elif isinstance(value, dict) and "@value" not in value:
        for member in value.values():
            _offline(member)
        if "@context" in value:
            value["@context"] = _offline_context(value["@context"])
    return value


def _offline_context(context: Any) -> Any:
    if isinstance(context, list):
        return [_offline_context(item) for item in context]
    if isinstance(context, str) and schema_org.is_its_address(context):
        return schema_org.CONTEXT
    if isinstance(context, dict) and schema_org.is_its_address(str(context.get("@import"))):
        return schema_org.CONTEXT | {key: value for key, value in context.items() if key != "@import"}
    return context


def _remote_contexts(value: Any, is_context: bool = False) -> Iterator[str]:
    if isinstance(value, str) and is_context:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _remote_contexts(item, is_context)
    elif isinstance(value, dict):
        for key, member in value.items():
            yield from _remote_contexts(member, key in ("@context", "@import"))


class _JsonPruner:
    """Tries the parts of a refused document one at a time, each embedded in what gives it its meaning."""

    def __init__(self, base: str, notes: Notes, allowance: int) -> None:
        self.allowance = allowance
        self.base = base
        self.notes = notes

    def sound_part(self, value: Any, embed: Embedding, line: int) -> Any:
        fault = self._fault(embed(value))
        if fault is None:
            return value
        if isinstance(value, list) and value:
            return self._sound_items(value, embed, line)
        if isinstance(value, Object):
            return self._sound_members(value, embed)
        self.notes.skipped(fault, line)
        return None

    def _sound_items(self, items: list[Any], embed: Embedding, line: int) -> list[Any]:
        if len(items) == 1:
            item = self.sound_part(items[0], lambda part: embed([part]), line)
            return [] if item is None else [item]
        # Halving keeps a long context from being parsed again for each of many sound items.
        halves = items[: len(items) // 2], items[len(items) // 2 :]
        return [item for half in halves for item in self.sound_part(half, embed, line)]

    def _sound_members(self, members: Object, embed: Embedding) -> dict[str, Any] | None:
        frame = {key: value for key, value in members.items() if key in _FRAME_KEYS or "@value" in members}
        if fault := self._fault(embed(frame)):
            if address := next(_remote_contexts(frame), None):
                fault = f"the remote context {address} is not fetched; put the context in the file itself"
            self.notes.skipped(fault, members.lines.get("@context", members.line))
            return None
        # A type can bring a context of its own, so the other members are tried along with it.
        for key in sorted(members.keys() - frame.keys(), key=lambda key: (key != "@type", members.lines[key], key)):
            members[key] = self.sound_part(members[key], _as_member(embed, frame, key), members.lines[key])
            if members[key] is None:
                del members[key]
            elif key == "@type":
                frame[key] = members[key]
        if fault := self._fault(embed(members)):  # sound one by one, but not together
            self.notes.skipped(fault, members.line)
            return None
        return members

    def _fault(self, document: Any) -> str | None:
        data = _dumped(document)
        self.allowance -= len(data)
        if self.allowance < 0:
            examples = "".join(f"; line {note.line}: {note.message}" for note in self.notes.listed()[:1])
            raise Unreadable(f"it has too many faults to read around{examples}")
        try:
            _parse(data, self.base)
        except SyntaxError as error:
            return cause(error)
        return None


def _as_member(embed: Embedding, frame: dict[str, Any], key: str) -> Embedding:
    return lambda value: embed(frame | {key: value})


class _TermChecker:
    """Does the checking that the lenient parser left out."""

    def __init__(self, text: str, notes: Notes) -> None:
        self.text = text
        self.notes = notes
        self.iris: dict[str, NamedNode | None] = {}

    def valid(self, quads: list[Quad]) -> Iterator[Quad]:
        for quad in quads:
            terms = [self._term(term) for term in (quad.subject, quad.predicate, quad.object)]
            if all(term is not None for term in terms):
                yield Quad(*terms)

    def _term(self, term: Any) -> Any:
        if isinstance(term, BlankNode):
            return BlankNode("b" + term.value.encode().hex())  # JSON-LD allows labels that N-Triples does not
        if isinstance(term, NamedNode):
            return self._iri(term.value)
        if term.language is None:
            datatype = self._iri(term.datatype.value)
            return datatype and Literal(term.value, datatype=datatype)
        try:
            return Literal(term.value, language=term.language)
        except ValueError:
            self.notes.skipped(f"{term.language} is not a language tag: {term.value}", self._line(term.value))
            return None

    def _iri(self, iri: str) -> NamedNode | None:
        prefix, colon, name = iri.partition(":")
        if iri not in self.iris and colon and prefix in prefixes.STANDARD and name.isidentifier():
            self.iris[iri] = self._iri(prefixes.assumed(prefix, self.notes, self._line(iri)) + name)
        if iri not in self.iris:
            try:
                self.iris[iri] = NamedNode(iris.encoded(iri))
            except ValueError:
                self.iris[iri] = None
                self.notes.skipped(f'"{iri}" is neither an IRI nor defined by the @context', self._line(iri))
            else:
                if iris.encoded(iri) != iri:
                    iris.repaired(iri, self.notes, self._line(iri))
        return self.iris[iri]

    def _line(self, text: str) -> int | None:
        """Where a string first stands. An IRI may be written in short, with only its last part as it is here."""
        return self._lines.get(text) or self._lines.get(_last_part(text))

    @cached_property
    def _lines(self) -> dict[str, int]:
        whole: dict[str, int] = {}
        last_parts: dict[str, int] = {}
        line = 1
        for string in _STRING.findall(self.text):
            line += string == "\n"
            with suppress(ValueError):
                value = json.loads(string)
                whole.setdefault(value, line)
                last_parts.setdefault(_last_part(value), line)
        return last_parts | whole


def _last_part(iri: str) -> str:
    return re.split("[/#:]", iri)[-1]
