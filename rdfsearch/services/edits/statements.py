"""One entity's statements: listing them in words, and adding, correcting and retracting them."""

from dataclasses import dataclass

import numpy as np

from kxsite.collections.models import EditRefusedError
from kxsite.text import quoted
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import PREFERRED_LABEL, is_ours, path_key
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.graph.terms import address_key, is_literal, language_of, words_of
from rdfsearch.engine.parsers.shares import reified, with_share
from rdfsearch.services.edits import input
from rdfsearch.services.edits.history import StatementDraft, digest_of
from rdfsearch.services.edits.value_reader import ValueReader
from rdfsearch.services.edits.working_copy import WorkingCopy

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


def lines_about(working_copy: WorkingCopy, node: str) -> list[Line]:
    """What holds of a node, and what the files say of it that was retracted. Its names come first."""
    edited = {row.statement: row for row in working_copy.dataset.overrides.filter(about=address_key(node))}
    holding = working_copy.statements(node) - {(node, PREFERRED_LABEL, working_copy.curation.names().get(node, ""))}
    gone = {said for said, row in edited.items() if not row.holds and row.in_files}
    lines = [
        Line(
            said,
            working_copy.name(said[1]),
            in_words(working_copy, said),
            holds=said in holding,
            is_added=said in edited and not edited[said].in_files and edited[said].holds,
            is_pending=said in working_copy.pending,
            leads_to=address_key(said[2]) if _has_statements(working_copy, said[2]) else "",
        )
        for said in holding | gone
    ]
    return sorted(lines, key=lambda line: (vocabulary.name_rank(line.statement[1]) is None, line.name, line.value))


def mentions(working_copy: WorkingCopy, number: int) -> list[tuple[str, str, str]]:
    """(key, name, property) of some of the nodes that point to this one."""
    graph = working_copy.index.shown
    found = graph.spelled(np.flatnonzero(graph.objects == number)[:MENTIONS_SHOWN])
    return [
        (address_key(subject), working_copy.name(subject), working_copy.name(predicate))
        for subject, predicate, _ in found
    ]


def add(working_copy: WorkingCopy, node: str, name: str, typed: str) -> StatementDraft:
    draft = StatementDraft(working_copy, "", about=node)
    predicate = input.predicate_called(draft, name)
    _state_typed(draft, node, predicate, typed)
    draft.summary = f"Added {quoted(typed)} as {quoted(name)} of {quoted(working_copy.name(node))}"
    return draft


def correct(working_copy: WorkingCopy, line: Line, typed: str) -> StatementDraft:
    node, predicate, old = line.statement
    change = f"from {quoted(line.value)} to {quoted(typed)}"
    draft = StatementDraft(
        working_copy, f"Corrected {quoted(line.name)} of {quoted(working_copy.name(node))} {change}", about=node
    )
    # Saving the form untouched must not swap a node for another of the same name.
    if typed != input.written(working_copy, predicate, old):
        # An earlier correction that the file's value had displaced must not return as that value goes.
        displaced = working_copy.dataset.conflicts.filter(about=address_key(node), predicate=predicate).exclude(
            conflict=""
        )
        draft.settled, draft.replaces = {row.statement for row in displaced}, True
        draft.wanted |= dict.fromkeys(draft.settled, False)
        _withdraw(draft, line)
        _state_typed(draft, node, predicate, typed, replacing=old)
    return draft


def retract(working_copy: WorkingCopy, line: Line) -> StatementDraft:
    draft = _draft_of(working_copy, "Retracted", line)
    _withdraw(draft, line)
    return draft


def restore(working_copy: WorkingCopy, line: Line) -> StatementDraft:
    draft = _draft_of(working_copy, "Restored", line)
    draft.wanted[line.statement] = True
    return draft


def set_share(draft: StatementDraft, statement: Statement, share: float) -> None:
    """A share of 1 is that of a statement which has none."""
    if with_share("", share) != with_share("", draft.working_copy.share(statement)):
        terms = reified(*statement, share)
        draft.wanted |= dict.fromkeys(draft.working_copy.statements(terms[0]), False)
        if share < 1:
            draft.wanted |= dict.fromkeys(zip(terms[::3], terms[1::3], terms[2::3], strict=True), True)


def _state_typed(draft: StatementDraft, node: str, predicate: str, typed: str, replacing: str = "") -> None:
    reader = ValueReader(draft, predicate, like=replacing)
    if not (found := reader.read([typed]).values_of(typed)):
        raise EditRefusedError(f"{quoted(typed)} says that the value is not known, so there is nothing to state.")
    for value, share in found.items():
        said = node, predicate, reader.own_term(value, replacing)
        draft.wanted[said] = True
        set_share(draft, said, share)


def _draft_of(working_copy: WorkingCopy, verb: str, line: Line) -> StatementDraft:
    node = line.statement[0]
    return StatementDraft(
        working_copy,
        f"{verb} {quoted(line.value)} as {quoted(line.name)} of {quoted(working_copy.name(node))}",
        about=node,
    )


def _withdraw(draft: StatementDraft, line: Line) -> None:
    others = repeats(draft.working_copy, line.statement) - {line.statement}
    draft.wanted |= dict.fromkeys([line.statement, *others], False)
    if others:
        draft.summary += f", with {len(others):,} more that said the same"


def repeats(working_copy: WorkingCopy, statement: Statement) -> set[Statement]:
    """What would keep a feature alive: the same fact under an alias, or stated from its other end."""
    graph, features = working_copy.index.graph, working_copy.index.features
    node, value = graph.terms.find(statement[0]), graph.terms.find(statement[2])
    facet = features.facet_by_key.get(path_key(statement[1]))
    if node is None or value is None or facet is None:
        return set()
    steps = [path[0] for path in features.facets[facet].paths if len(path) == 1]
    is_alias = features.canonical == features.canonical[value]
    forward = graph.using(steps) & (graph.subjects == node) & is_alias[graph.objects]
    backward = graph.using(step[1:] for step in steps if step[0] == "^") & (graph.objects == node)
    found = graph.spelled(np.flatnonzero(forward | (backward & is_alias[graph.subjects])))
    return {said for said in found if working_copy.pending.get(said, True)}


def _has_statements(working_copy: WorkingCopy, term: str) -> bool:
    return not is_literal(term) and not is_ours(term) and bool(working_copy.statements(term))


def in_words(working_copy: WorkingCopy, statement: Statement) -> str:
    """A node without a name is told by what it leads to."""
    _, predicate, term = statement
    if is_literal(term):
        return words_of(term)
    if not term.startswith("_:") or working_copy.name(term) != "Unnamed":
        return input.written(working_copy, predicate, term)
    parts = sorted(said for said in working_copy.statements(term) if said[1] != vocabulary.TYPE)[:PARTS_QUOTED]
    return (
        "; ".join(f"{working_copy.name(predicate)}: {working_copy.name(value)}" for _, predicate, value in parts)
        or "Unnamed"
    )
