"""Recording edits and undoing them. Callers hold the dataset's lock, so what they have checked still holds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b

from django.contrib.auth.models import User
from django.db import transaction

from kxsite.collections.models import EditRefusedError
from rdfsearch.engine.graph.curation import IDENTIFYING, is_ours
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.graph.terms import address_key
from rdfsearch.models import Dataset, Edit, Override
from rdfsearch.services import datasets
from rdfsearch.services.edits.working_copy import WorkingCopy

State = Override.State


@dataclass
class StatementDraft:
    """An edit that is not yet recorded."""

    working_copy: WorkingCopy
    summary: str
    about: str = ""  # the node whose statements it changes
    wanted: dict[Statement, bool] = field(default_factory=dict)  # whether each is to hold
    watched: set[str] = field(default_factory=set)  # nodes on which any edit by someone else is a conflict

    def state(self, node: str, predicate: str, *terms: str) -> None:
        """Make these all that a predicate says of one of curation's own nodes."""
        self.watched.add(node)
        self.wanted |= {(node, predicate, old): False for old in self.working_copy.curation.terms(node, predicate)}
        self.wanted |= {(node, predicate, term): True for term in terms}


def digest_of(statement: Statement) -> str:
    return blake2b(" ".join(statement).encode(), digest_size=16).hexdigest()


@transaction.atomic
def record(draft: StatementDraft, who: User, seen: int) -> Edit | None:
    """`seen` is the revision that the curator's page showed. Returns None if there was nothing to change."""
    dataset = draft.working_copy.dataset
    _refuse_if_stale(draft, seen)
    holding = set().union(*map(draft.working_copy.statements, {statement[0] for statement in draft.wanted}))
    changed = {digest_of(said): said for said, holds in draft.wanted.items() if holds != (said in holding)}
    if all(predicate in IDENTIFYING for _, predicate, _ in changed.values()):
        return None
    known = _overrides(dataset, changed)
    changes: list[tuple[Override, str]] = []
    for digest, statement in changed.items():
        row = known.get(digest) or _untouched(dataset, statement, in_files=statement in holding)
        changes.append((row, State.ADDED if draft.wanted[statement] else State.RETRACTED))
    about = draft.about and address_key(draft.about)
    return _save(Edit(dataset=dataset, who=who, summary=draft.summary.replace("\0", "�"), about=about), changes)


@transaction.atomic
def undo(edit: Edit, who: User) -> Edit:
    dataset = edit.dataset
    dataset.lock()
    edit.refuse_if_undone()
    # Other edits of the same feature may rest on the statements that identify it.
    rows = [row for row in _overrides(dataset, edit.changes).values() if row.predicate not in IDENTIFYING]
    # A feature has one name, so whatever gave it another is in the way too.
    settings = {(row.about, row.predicate) for row in rows if is_ours(row.subject)}
    siblings = dataset.overrides.filter(about__in={about for about, _ in settings})
    rivals = {row.digest for row in rows} | {row.digest for row in siblings if (row.about, row.predicate) in settings}
    in_force = edit.later_in_force()
    later = (other for other in dataset.edits.filter(pk__gt=edit.pk) if other.pk in in_force)
    if blocker := next((other for other in later if not rivals.isdisjoint(other.changes)), None):
        raise EditRefusedError(f"A later edit changed the same thing. Undo that first: {blocker}.")
    undoing = Edit(dataset=dataset, who=who, summary=edit.summary_of_undoing(), about=edit.about, undoes=edit)
    return _save(undoing, [(row, edit.changes[row.digest][0]) for row in rows])


def _refuse_if_stale(draft: StatementDraft, seen: int) -> None:
    dataset = draft.working_copy.dataset
    digests, keys = set(map(digest_of, draft.wanted)), set(map(address_key, draft.watched))
    for row in dataset.overrides.filter(revision__gt=seen).order_by("-revision"):
        if row.digest in digests or row.about in keys:
            raise EditRefusedError(_conflict_with(dataset.edits.get(revision=row.revision)))


def _conflict_with(edit: Edit) -> str:
    return f"Not saved: since you opened this page, {edit.who or 'another curator'} changed the same thing. {edit}."


def _overrides(dataset: Dataset, digests: Iterable[str]) -> dict[str, Override]:
    return {row.digest: row for row in dataset.overrides.filter(digest__in=list(digests))}


def _untouched(dataset: Dataset, statement: Statement, in_files: bool) -> Override:
    subject, predicate, value = statement
    row = Override(subject=subject, predicate=predicate, value=value, state=State.UNDONE, in_files=in_files)
    row.dataset, row.digest, row.about = dataset, digest_of(statement), address_key(subject)
    return row


def _save(edit: Edit, changes: list[tuple[Override, str]]) -> Edit:
    datasets.rebuild(edit.dataset)
    edit.revision = Dataset.objects.values_list("revision", flat=True).get(pk=edit.dataset_id)
    edit.changes = {row.digest: [row.state, state] for row, state in changes}
    edit.save()
    for row, state in changes:
        row.state, row.revision = state, edit.revision
    Override.objects.bulk_update([row for row, _ in changes if row.pk], ["state", "revision"], batch_size=500)
    Override.objects.bulk_create([row for row, _ in changes if not row.pk], batch_size=500)
    return edit
