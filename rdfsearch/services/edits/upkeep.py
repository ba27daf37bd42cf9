"""Storing what a build found out about the edits: where they apply now, and which need a curator's decision."""

from kxsite.engine.batching import batches
from rdfsearch.engine.edits.changes import Change
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.graph.terms import address_key, iri_of
from rdfsearch.models import Dataset, Edit, Override
from rdfsearch.services.edits.history import untouched, update_all
from rdfsearch.services.judgments import judgment_of

State = Override.State
_FINDINGS = ["in_files", "base", "anchors", "conflict", "file_values"]
_WEAKEST_FIRST = [State.UNDONE, State.ADDED, State.HELD, State.RETRACTED]


def save_changes(dataset: Dataset, changes: list[tuple[Override, Change]], held: list[Change]) -> None:
    """Where two edits now concern one statement, the one that withholds it wins."""
    arriving = [(_row(dataset, change, State.HELD, dataset.revision), "") for change in held]
    rows, updated = {}, []
    for row, change in changes:
        if row.statement != change.statement:
            arriving.append((_row(dataset, change, row.state, row.revision), row.digest))
            continue
        rows[row.digest] = row
        if any(getattr(row, name) != getattr(change, name) for name in _FINDINGS):
            vars(row).update({name: getattr(change, name) for name in _FINDINGS})
            updated.append(row)
    update_all(updated, _FINDINGS)
    for row, _ in arriving:
        rivals = rows.get(row.digest, row), row
        rows[row.digest] = max(rivals, key=lambda each: _WEAKEST_FIRST.index(State(each.state)))
    for gone in batches({row.pk for row, _ in changes} - {row.pk for row in rows.values()}):
        dataset.overrides.filter(pk__in=gone).delete()
    Override.objects.bulk_create([row for row in rows.values() if not row.pk], batch_size=200)
    _move_history(dataset, {digest: row for row, digest in arriving if digest})


def move_entities(dataset: Dataset, moves: dict[str, str], graph: Graph) -> None:
    """Judgments and visitors' reports follow rows that have other IRIs now."""
    if not (moves := {old: new for old, new in moves.items() if graph.terms.find(old) is None}):
        return
    iris, keys = ({spell(old): spell(new) for old, new in moves.items()} for spell in (iri_of, address_key))
    for mistake in dataset.mistakes.only("about"):
        if mistake.about in keys:
            dataset.mistakes.filter(pk=mistake.pk).update(about=keys[mistake.about])
    judgments = list(dataset.judgments.all())
    pairs, moved = {judgment.pair: judgment.iri for judgment in judgments}, []
    for judgment in (judgment for judgment in judgments if judgment.iri in iris):
        new = judgment_of(
            dataset, judgment.query, iris[judgment.iri], judgment.name, judgment.is_right, judgment.description
        )
        if pairs.setdefault(new.pair, judgment.iri) == judgment.iri:  # or the entity has been judged already
            judgment.iri, judgment.pair = new.iri, new.pair
            moved.append(judgment)
    dataset.judgments.bulk_update(moved, ["iri", "pair"], batch_size=200)


def _row(dataset: Dataset, change: Change, state: str, revision: int) -> Override:
    row = untouched(dataset, change.statement, change.in_files)
    vars(row).update({name: getattr(change, name) for name in _FINDINGS}, state=state, revision=revision)
    return row


def _move_history(dataset: Dataset, moved: dict[str, Override]) -> None:
    """So that the edits can still be undone."""
    edits = [edit for edit in dataset.edits.all() if not moved.keys().isdisjoint(edit.changes)] if moved else []
    for edit in edits:
        edit.about = edit.about and next(moved[digest].about for digest in edit.changes if digest in moved)
        edit.changes = {moved[old].digest if old in moved else old: states for old, states in edit.changes.items()}
    Edit.objects.bulk_update(edits, ["about", "changes"], batch_size=200)
