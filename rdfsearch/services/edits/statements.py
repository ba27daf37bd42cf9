"""One entity's statements: listing them in words, and adding, correcting and retracting them."""

from dataclasses import dataclass

import numpy as np

from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import PREFERRED_LABEL, is_ours, path_key
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.graph.terms import address_key, is_literal, language_of, words_of
from rdfsearch.services.edits import input
from rdfsearch.services.edits.history import Draft, digest_of, quoted
from rdfsearch.services.edits.working_copy import Desk

PARTS_QUOTED = 3
MENTIONS_SHOWN = 20


@dataclass
class Line:
    statement: Statement
    name: str  # of the property
    value: str
    holds: bool
    is_added: bool
    is_pending: bool
    leads_to: str  # the key of a value that has statements of its own

    @property
    def digest(self) -> str:
        return digest_of(self.statement)

    @property
    def can_be_typed(self) -> bool:
        return not self.statement[2].startswith("_:")

    @property
    def language(self) -> str:
        return language_of(self.statement[2]) if is_literal(self.statement[2]) else ""


def lines_about(desk: Desk, node: str) -> list[Line]:
    """What holds of a node, and what the files say of it that was retracted. Its names come first."""
    edited = {row.statement: row for row in desk.dataset.overrides.filter(about=address_key(node))}
    holding = desk.statements(node) - {(node, PREFERRED_LABEL, desk.curation.names().get(node, ""))}
    gone = {said for said, row in edited.items() if not row.holds and row.in_files}
    lines = [
        Line(
            said,
            desk.name(said[1]),
            _in_words(desk, said),
            holds=said in holding,
            is_added=said in edited and not edited[said].in_files and edited[said].holds,
            is_pending=said in desk.pending,
            leads_to=address_key(said[2]) if _has_statements(desk, said[2]) else "",
        )
        for said in holding | gone
    ]
    return sorted(lines, key=lambda line: (vocabulary.name_rank(line.statement[1]) is None, line.name, line.value))


def mentions(desk: Desk, number: int) -> list[tuple[str, str, str]]:
    """(key, name, property) of some of the nodes that point to this one."""
    graph = desk.catalogue.shown
    found = graph.spelled(np.flatnonzero(graph.objects == number)[:MENTIONS_SHOWN])
    return [(address_key(subject), desk.name(subject), desk.name(predicate)) for subject, predicate, _ in found]


def add(desk: Desk, node: str, name: str, typed: str) -> Draft:
    draft = Draft(desk, "", about=node)
    predicate = input.predicate_called(draft, name)
    draft.wanted[node, predicate, input.value_called(draft, predicate, typed)] = True
    draft.summary = f"Added {quoted(typed)} as {quoted(name)} of {quoted(desk.name(node))}"
    return draft


def correct(desk: Desk, line: Line, typed: str) -> Draft:
    node, predicate, old = line.statement
    change = f"from {quoted(line.value)} to {quoted(typed)}"
    draft = Draft(desk, f"Corrected {quoted(line.name)} of {quoted(desk.name(node))} {change}", about=node)
    # Saving the form untouched must not swap a node for another of the same name.
    if typed != input.written(desk, predicate, old):
        _withdraw(draft, line)
        draft.wanted[node, predicate, input.value_called(draft, predicate, typed, replacing=old)] = True
    return draft


def retract(desk: Desk, line: Line) -> Draft:
    draft = _draft_of(desk, "Retracted", line)
    _withdraw(draft, line)
    return draft


def restore(desk: Desk, line: Line) -> Draft:
    draft = _draft_of(desk, "Restored", line)
    draft.wanted[line.statement] = True
    return draft


def _draft_of(desk: Desk, verb: str, line: Line) -> Draft:
    node = line.statement[0]
    return Draft(desk, f"{verb} {quoted(line.value)} as {quoted(line.name)} of {quoted(desk.name(node))}", about=node)


def _withdraw(draft: Draft, line: Line) -> None:
    repeats = _repeats(draft.desk, line.statement) - {line.statement}
    draft.wanted |= dict.fromkeys([line.statement, *repeats], False)
    if repeats:
        draft.summary += f", with {len(repeats):,} more that said the same"


def _repeats(desk: Desk, statement: Statement) -> set[Statement]:
    """What would keep a feature alive: the same fact by a twin property or value, or stated from its other end."""
    graph, features = desk.catalogue.graph, desk.catalogue.features
    node, value = graph.terms.find(statement[0]), graph.terms.find(statement[2])
    facet = features.facet_by_key.get(path_key(statement[1]))
    if node is None or value is None or facet is None:
        return set()
    steps = [path[0] for path in features.facets[facet].paths if len(path) == 1]
    is_twin = features.canonical == features.canonical[value]
    forward = graph.using(steps) & (graph.subjects == node) & is_twin[graph.objects]
    backward = graph.using(step[1:] for step in steps if step[0] == "^") & (graph.objects == node)
    found = graph.spelled(np.flatnonzero(forward | (backward & is_twin[graph.subjects])))
    return {said for said in found if desk.pending.get(said, True)}


def _has_statements(desk: Desk, term: str) -> bool:
    return not is_literal(term) and not is_ours(term) and bool(desk.statements(term))


def _in_words(desk: Desk, statement: Statement) -> str:
    """A node without a name is told by what it leads to."""
    _, predicate, term = statement
    if is_literal(term):
        return words_of(term)
    if not term.startswith("_:") or desk.name(term) != "Unnamed":
        return input.written(desk, predicate, term)
    parts = sorted(said for said in desk.statements(term) if said[1] != vocabulary.TYPE)[:PARTS_QUOTED]
    return "; ".join(f"{desk.name(predicate)}: {desk.name(value)}" for _, predicate, value in parts) or "Unnamed"
