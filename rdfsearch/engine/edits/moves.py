"""Carrying edits over to the terms that their rows, columns and blank nodes have now."""

import math
from decimal import Decimal

from rdfsearch.engine.edits.anchors import Blanks
from rdfsearch.engine.edits.changes import Cells, Change
from rdfsearch.engine.edits.likeness import number_in
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.parsers.tables.amounts import converted
from rdfsearch.engine.parsers.tables.lineage import Lineage
from rdfsearch.engine.parsers.tables.measures import number_term

ROUNDING = 0.02  # that a number may have suffered as someone converted it


def move(changes: list[Change], files: Cells, lineage: Lineage, live: Graph | None) -> dict[str, list[str]]:
    """Updates the changes. Returns the blank nodes that were not found for certain, with all that each may be."""
    blanks = Blanks(files.graph)
    lost = {node: anchor for change in changes for node, anchor in change.anchors.items() if node not in files}
    found = {node: blanks.find(anchor, live) for node, anchor in lost.items()}
    moved = {node: certain for node, (certain, _) in found.items() if certain}
    moved |= {old: new for old, (new, _) in lineage.row_moves.items() if old not in files}
    for change in changes:
        subject, predicate, value = change.statement
        if subject in lineage.row_moves and subject in files:  # it has left a row that another table still has
            new, table = lineage.row_moves[subject]
            subject = new if any(predicate in column.predicates for column in table.columns) else subject
        change.statement = moved.get(subject, subject), predicate, moved.get(value, value)
        change.base = change.base and [moved.get(term, term) for term in change.base]
        _move_column(change, files, lineage)
        kept = {node: anchor for node, anchor in change.anchors.items() if node in change.statement}
        change.anchors = kept | blanks.anchors(change.statement)
    return {node: possible for node, (certain, possible) in found.items() if not certain}


def _move_column(change: Change, files: Cells, lineage: Lineage) -> None:
    subject, predicate, value = change.statement
    if column := next((each for each in lineage.column_moves.get(predicate, []) if subject in each.rows), None):
        if units := column.conversion:
            stated = files.values(subject, column.predicate)
            value = _converted(value, units, stated if change.in_files else set())
            change.base = change.base and [_converted(term, units, stated) for term in change.base]
        change.statement = subject, column.predicate, value


def _converted(term: str, units: tuple[str, str], stated: set[str]) -> str:
    """In the new unit, and spelled as the file has it if it is there."""
    if (old := number_in(term)) is None or (new := converted(Decimal(repr(old)), *units)) is None:
        return term
    close = (each for each in sorted(stated) if math.isclose(number_in(each) or 0, new, rel_tol=ROUNDING))
    return next(close, number_term(new))
