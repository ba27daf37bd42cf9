"""Turtle cut into statements (a subject and all that is said of it), despite faults."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from rdfsearch.engine.parsers.turtle_tokens import TurtleToken, tokens

# A term is one token, or a bracket with all that it holds.
Term = list[TurtleToken]

_DIRECTIVE_LENGTHS = {"@prefix": 3, "prefix": 3, "@base": 2, "base": 2}
# What N3 writes after a formula, and TriG never after a graph.
_FORMULA_END = re.compile(r"\}\s*+(?:=>|<=|[.;,]|[^\s{}@#]++\s++[^\s{}]+\s*+\.\s)")


@dataclass(frozen=True)
class TurtleStatement:
    terms: list[Term]
    ending: Literal["dot", "no dot", "cut"]

    @property
    def is_directive(self) -> bool:
        return _directive_length(self.terms) is not None


def turtle_statements(text: str, first_line: int) -> Iterator[TurtleStatement]:
    """The statements in `text`. TriG's graphs are opened up; N3's formulas, which assert nothing, stay closed."""
    has_formulas = bool(_FORMULA_END.search(text))
    terms: list[Term] = []
    brackets: list[str] = []
    for token in tokens(text, first_line):
        if terms and len(terms) == _directive_length(terms) and token.text != ".":
            yield from _separated(terms, "no dot")
            terms, brackets = [], []
        if token.text in (".", "}") and "{" not in brackets[:1]:
            yield from _separated(terms, "dot")
            terms, brackets = [], []
        elif token.text == "{" and not brackets and _names_a_graph(terms, has_formulas):
            terms = []
        else:
            _extend(terms, brackets, token)
    yield from _separated(terms, "no dot" if text.endswith(("\n", ">")) and not brackets else "cut")


def is_resource(term: Term) -> bool:
    first = term[0]
    return first.kind in ("iri", "open") or (first.kind == "name" and (":" in first.text or first.text == "a"))


def _extend(terms: list[Term], brackets: list[str], token: TurtleToken) -> None:
    if brackets:
        terms[-1].append(token)
    else:
        terms.append([token])
    if token.kind == "open":
        brackets.append(token.text)
    elif token.kind == "close" and brackets:
        brackets.pop()


def _names_a_graph(terms: list[Term], has_formulas: bool) -> bool:
    if not terms:
        return not has_formulas
    return len(terms) == 1 or (len(terms) == 2 and terms[0][0].text.upper() == "GRAPH")


def _directive_length(terms: list[Term]) -> int | None:
    return _DIRECTIVE_LENGTHS.get(terms[0][0].text.lower())


def _separated(terms: list[Term], ending: Literal["dot", "no dot", "cut"]) -> Iterator[TurtleStatement]:
    """One statement or, where the layout shows that a dot is missing, several."""
    if not terms:
        return
    start = 0
    for index in range(1, len(terms)):
        if _starts_a_statement(terms, start, index):
            yield TurtleStatement(terms[start:index], "no dot")
            start = index
    is_sparql_directive = terms[start][0].text.lower() in ("prefix", "base")
    yield TurtleStatement(terms[start:], "dot" if is_sparql_directive else ending)


def _starts_a_statement(terms: list[Term], start: int, index: int) -> bool:
    """A line as far left as the statement's first, with a directive or with subject, predicate and object."""
    indent = terms[index][0].indent
    if indent is None or indent > (terms[start][0].indent or 0):
        return False
    if _directive_length(terms[index : index + 1]):
        return True
    # After a semicolon, three terms could be a predicate and two objects, unless predicates are indented here.
    if terms[index - 1][0].kind == "mark" and not _last_line_is_indented(terms, start, index):
        return False
    ahead = terms[index : index + 4]
    if len(ahead) < 3 or not is_resource(ahead[0]) or any(term[0].kind == "mark" for term in ahead[:3]):
        return False
    ends_there = len(ahead) == 3 or ahead[3][0].kind == "mark" or ahead[3][0].indent == indent
    return ends_there and all(term[0].indent is None or term[0].indent > indent for term in ahead[1:3])


def _last_line_is_indented(terms: list[Term], start: int, index: int) -> bool:
    indents = (terms[earlier][0].indent for earlier in range(index - 1, start - 1, -1))
    return next((indent for indent in indents if indent is not None), 0) > (terms[start][0].indent or 0)
