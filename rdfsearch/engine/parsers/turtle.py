"""Turtle, TriG, and N3 as far as it is Turtle."""

import re
from collections.abc import Iterable
from itertools import chain

from pyoxigraph import QuadParser, RdfFormat, parse

from rdfsearch.engine.parsers import prefixes
from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.statements import TRIPLE_TERMS_UNSUPPORTED, Statements, cause
from rdfsearch.engine.parsers.turtle_predicates import may_be_a_predicate, may_hide_a_subject, predicate_lists, split
from rdfsearch.engine.parsers.turtle_statements import Term, TurtleStatement, turtle_statements
from rdfsearch.engine.parsers.turtle_tokens import TurtleToken, has_triple_terms, tokens, with_valid_iri

_PREFIX_USE = re.compile(r"(?:^|[\s^])([^\s:^]*+):")
_STANDARD_PREFIX = re.compile(rf"(?<![\w:/#.-])({'|'.join(prefixes.STANDARD)}):")
_DECLARATION = re.compile(r"(?i:prefix)\s*+([\w.-]*+):")
_REFUSED = {"<<": TRIPLE_TERMS_UNSUPPORTED, "{": "N3 formulas and rules are not supported"}
# Stands in for the other terms while one is tried by itself.
_ANY_IRI = [TurtleToken("iri", "<a:b>", 0, None)]
_SEMICOLON = [TurtleToken("mark", ";", 0, None)]


def read_turtle(data: bytes, base: str, statements: Statements, notes: Notes, first_line: int = 1) -> None:
    is_safe = not has_triple_terms(data)
    if is_safe and _add_whole(data, base, statements):
        return
    text = data.decode(errors="surrogateescape")
    declarations = "".join(
        f"@prefix {prefix}: <{iri}> . " for prefix, iri in _undeclared(text, first_line, notes).items()
    )
    if is_safe and declarations and _add_whole(declarations.encode() + data, base, statements):
        return
    # The parser's own recovery resumes in mid-statement, and so reports triples that nobody wrote.
    salvage = _Salvage(base, statements, notes)
    for statement in chain(turtle_statements(declarations, first_line), turtle_statements(text, first_line)):
        salvage.take(statement)


def _add_whole(data: bytes, base: str, statements: Statements) -> bool:
    try:
        statements.add(parse(data, RdfFormat.TRIG, base_iri=base))
    except SyntaxError:
        return False
    return True


def _undeclared(text: str, first_line: int, notes: Notes) -> dict[str, str]:
    """The standard prefixes that the text uses and nowhere declares, with their namespaces."""
    suspects = set(_STANDARD_PREFIX.findall(text)) - set(_DECLARATION.findall(text))
    found: dict[str, str] = {}
    for token in tokens(text, first_line):
        if not suspects:
            break
        name = token.text.rpartition("^^")[2].lstrip() if token.text[-1] not in "\"'" else ""
        if token.kind in ("name", "literal") and ":" in name and (prefix := name.partition(":")[0]) in suspects:
            suspects.remove(prefix)
            found[prefix] = prefixes.assumed(prefix, notes, token.line)
    return found


class _Salvage:
    """Parses a faulty file a Turtle statement at a time, and a faulty statement a triple at a time."""

    def __init__(self, base: str, statements: Statements, notes: Notes) -> None:
        self.base: str | None = base
        self.prefixes: dict[str, str] = {}
        self.statements = statements
        self.notes = notes

    def take(self, statement: TurtleStatement) -> None:
        terms = [self._repaired(term) for term in statement.terms]
        if statement.ending == "cut":
            self.notes.skipped("the file ends in the middle of a statement", terms[-1][0].line)
            # The last term may have lost letters, or a language tag, and still look whole.
            terms = terms[: max((index for index, term in enumerate(terms) if term[0].kind == "mark"), default=0)]
        if not terms:
            return
        try:
            if statement.is_directive:
                self._declare(terms)
            else:
                self.statements.add(self._parser(terms))
        except SyntaxError as error:
            if statement.is_directive:
                self._forget(terms, error)
            else:
                self._take_apart(terms, error)
        else:
            if statement.ending == "no dot":
                self.notes.repaired("the dot at the end of the statement is missing", terms[-1][-1].line)

    def _repaired(self, term: Term) -> Term:
        return [
            token._replace(text=with_valid_iri(token, self.notes)) if token.text[-1] == ">" else token for token in term
        ]

    def _declare(self, terms: list[Term]) -> None:
        keyword = terms[0][0]._replace(text="@" + terms[0][0].text.lower().lstrip("@"))
        parser = self._parser([[keyword], *terms[1:]])
        list(parser)
        self.prefixes.update(parser.prefixes)
        self.base = parser.base_iri or self.base

    def _forget(self, directive: list[Term], error: SyntaxError) -> None:
        """What a faulty directive meant to replace would give wrong IRIs from here on."""
        self._skip(directive, cause(error))
        if directive[0][0].text.lower().endswith("base"):
            self.base = None
        elif len(directive) > 1:
            self.prefixes.pop(directive[1][0].text.removesuffix(":"), None)

    def _take_apart(self, terms: list[Term], error: SyntaxError) -> None:
        subject, parts = terms[0], predicate_lists(terms, self.notes)
        if not parts or may_be_a_predicate(subject, parts[0]) or self._fault([subject, _ANY_IRI, _ANY_IRI]):
            self._skip(terms, cause(error))
            return
        sound: list[Term] = []
        for index, predicate_objects in enumerate(parts):
            if may_hide_a_subject(predicate_objects, subject):
                self._skip(list(chain(*parts[index:])), "a dot, semicolon, comma or bracket is missing or misplaced")
                break
            sound += self._sound_part(predicate_objects)
        if sound:
            self.statements.add(self._parser([subject, *sound]))

    def _sound_part(self, predicate_objects: list[Term]) -> list[Term]:
        """One predicate's sound objects, each with the predicate before it and a semicolon after it."""
        predicate, values = predicate_objects[0], split(predicate_objects[1:], ",")
        sound: list[Term] = []
        for index, value in enumerate(values):
            if len(value) > 1:  # perhaps another predicate, which the objects after it belong to
                self._skip(list(chain(*values[index:])), "a quotation mark, semicolon or comma is missing or misplaced")
                break
            if fault := (self._fault([_ANY_IRI, predicate, *value]) if value else "a value is missing"):
                self._skip(value or [predicate], fault)
            else:
                sound += [predicate, *value, _SEMICOLON]
        return sound

    def _fault(self, terms: list[Term]) -> str | None:
        try:
            Statements(sum(len(token.text) for token in chain(*terms))).add(self._parser(terms))
        except SyntaxError as error:
            return cause(error)
        return None

    def _parser(self, terms: list[Term]) -> QuadParser:
        for token in chain(*terms):
            if token.text in _REFUSED:
                raise SyntaxError(_REFUSED[token.text])
            if token.kind in ("broken", "cut"):
                raise SyntaxError("a quotation mark or angle bracket has no partner")
        text = _spelling(terms)
        # Declaring every prefix for every statement would cost their product.
        used = self.prefixes.keys() & set(_PREFIX_USE.findall(text))
        header = "".join(f"@prefix {prefix}: <{self.prefixes[prefix]}> ." for prefix in used)
        try:
            return parse(f"{header} {text} .".encode(), RdfFormat.TURTLE, base_iri=self.base)
        except UnicodeEncodeError:
            raise SyntaxError("the text is not UTF-8; save the file as UTF-8") from None

    def _skip(self, terms: list[Term], reason: str) -> None:
        first, last = terms[0][0].line, terms[-1][-1].line
        extent = f" (to line {last})" if last > first else ""
        self.notes.skipped(f"{reason}{extent}: {_spelling(terms)}", first)


def _spelling(terms: Iterable[Term]) -> str:
    return " ".join(token.text for term in terms for token in term)
