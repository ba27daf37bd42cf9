"""The three-way merge of what the files said when an edit was made, what they say now, and the edit."""

from collections import defaultdict

import numpy as np

from rdfsearch.engine.edits.anchors import Blanks
from rdfsearch.engine.edits.changes import CHANGED, DETACHED, Cells, Change
from rdfsearch.engine.edits.likeness import is_same, number_in
from rdfsearch.engine.edits.moves import move
from rdfsearch.engine.edits.withholding import Suspects
from rdfsearch.engine.edits.written import Written
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import IDENTIFYING, LABEL, PREFERRED_LABEL, SETTINGS, Curation, is_ours
from rdfsearch.engine.graph.labels import NONE, ranks
from rdfsearch.engine.graph.shares import is_share, without_shares, without_stale_shares
from rdfsearch.engine.graph.tensor import Graph, Statement
from rdfsearch.engine.graph.terms import is_literal, language_of
from rdfsearch.engine.parsers.tables.lineage import Lineage


def merge(
    graph: Graph, changes: list[Change], lineage: Lineage, live: Graph | None = None, has_new_files: bool = False
) -> tuple[Graph, list[Change]]:
    """The files' graph with the changes, which are updated, and the new retractions that a curator must confirm."""
    if not changes:
        return graph, []
    files = Cells(without_shares(graph))
    uncertain = move(changes, files, lineage, live)
    by_cell: dict[tuple[str, str], list[Change]] = defaultdict(list)
    for change in changes:
        by_cell[change.statement[:2]].append(change)
    shares = Cells(graph)
    for cell, together in by_cell.items():
        _update(together, (shares if is_share(cell[0]) else files).values(*cell))
    written = Written.of(Curation.stating(c.statement for c in changes if c.holds and is_ours(c.statement[0])))
    retracted = {change.statement for change in changes if change.holds is False}
    held = _held(changes, Suspects(files, retracted, lineage, live, has_new_files, uncertain))
    retracted |= {change.statement for change in held}
    retracted |= _overruled_settings(changes, files)
    # A new version of its file may say more of a removed entity.
    retracted |= {
        (node, predicate, value)
        for node in written.removed
        for predicate, values in files.row(node).items()
        for value in values
    }
    # What only says which feature a node stands for is not worth stating alone.
    described = {c.statement[0] for c in changes if c.holds and c.statement[1] not in IDENTIFYING}
    added = [
        change.statement
        for change in changes
        if change.holds
        and change.statement[0] in described
        and change.statement not in retracted
        and _applies(change, files, retracted, lineage, written)
    ]
    if len(graph) or written:
        graph = without_stale_shares(_without_orphans(graph.edited(added, retracted), retracted))
    return graph, held


def _update(changes: list[Change], stated: set[str]) -> None:
    """For the changes of one cell. Those made before bases were stored know only which values were in the files."""
    were_stated = {change.statement[2] for change in changes if change.in_files}
    for change in changes:
        if change.base is None:
            change.base = sorted(stated if were_stated <= stated else were_stated)
        change.in_files, change.conflict, change.file_values = change.statement[2] in stated, "", []


def _overruled_settings(changes: list[Change], files: Cells) -> set[Statement]:
    """What a curator has said of a question stands, whatever a new version of the key's file says of it."""
    said = {c.statement for c in changes if c.holds and c.statement[1] in SETTINGS and is_ours(c.statement[0])}
    stated = {(node, name, value) for node, name, _ in said for value in files.values(node, name)}
    return {statement for statement in stated - said if not (is_literal(statement[2]) and language_of(statement[2]))}


def _held(changes: list[Change], suspects: Suspects) -> list[Change]:
    decided = {change.statement for change in changes if change.holds is not None}
    retractions = [
        change
        for change in changes
        if change.holds is False and not (is_ours(change.statement[0]) or is_share(change.statement[0]))
    ]
    found = {said for retraction in retractions for said in suspects.of(retraction)} - decided
    if found and suspects.live:  # what visitors have seen all along is no news
        found -= set(suspects.live.spelled(np.flatnonzero(suspects.live.among(found))))
    files, blanks = suspects.files, Blanks(suspects.files.graph)
    return [Change(said, False, True, sorted(files.values(*said[:2])), blanks.anchors(said)) for said in sorted(found)]


def _applies(change: Change, files: Cells, retracted: set[Statement], lineage: Lineage, written: Written) -> bool:
    """Whether to add a statement. If it is at odds with the files, they win and the change says so."""
    subject, predicate, value = change.statement
    if is_ours(subject) or is_share(subject):  # a share goes if its statement does
        return True
    if subject in written.predicates and predicate == LABEL:
        return not files.values(subject, predicate)
    base, stated = set(change.base or []), files.values(subject, predicate)
    shown = {term for term in stated if (subject, predicate, term) not in retracted}
    if value in base or any(is_same(value, term) for term in shown - base):
        return False  # it restores what a file said, or the file has caught up with it
    is_written = subject in written.entities
    has_row = is_written or (subject in files and subject not in written.removed)
    has_column = predicate in files or is_ours(predicate) or predicate in written.predicates
    has_column |= predicate == PREFERRED_LABEL or (is_written and predicate in (LABEL, vocabulary.TYPE))
    # Adding to an entity or a column that was withdrawn would bring it back.
    if not has_row or not has_column or lineage.is_ignored(subject, predicate):
        change.conflict = DETACHED
        return False
    arrived, left = shown - base, base - stated
    replaces_it = number_in(value) is not None or any((subject, predicate, term) in retracted for term in left)
    if (arrived and not base) or (left and (not stated or (arrived and replaces_it))):
        change.conflict, change.file_values = CHANGED, sorted(arrived)
    return not change.conflict


def _without_orphans(graph: Graph, retracted: set[Statement]) -> Graph:
    """A nameless blank node goes with the last link to it, or it would be taken for an entity."""
    blanks = [graph.terms.find(value) for _, _, value in retracted if value.startswith("_:")]
    loose = np.array([number for number in blanks if number is not None], np.int32)
    if not len(loose):
        return graph
    kept = np.ones(len(graph), bool)
    is_named = graph.mask(graph.subjects[ranks(graph, vocabulary.name_rank) != NONE])
    while len(loose):
        statements = graph.about(loose[~graph.mask(graph.objects[kept])[loose] & ~is_named[loose]])[1]
        statements = statements[kept[statements]]
        kept[statements] = False
        loose = graph.objects[statements][graph.objects[statements] >= graph.first_blank]
    return graph.where(kept).without_unused_terms()
