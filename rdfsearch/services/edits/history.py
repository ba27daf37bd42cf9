"""Recording edits and undoing them. Callers hold the dataset's lock, so what they have checked still holds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from kxsite.collections.models import EditRefusedError
from kxsite.engine.batching import batches
from rdfsearch.engine.edits.anchors import Blanks
from rdfsearch.engine.edits.written import KIND, WRITTEN, entity_node
from rdfsearch.engine.graph.curation import HIDDEN, IDENTIFYING, facet_node, is_ours, path_key
from rdfsearch.engine.graph.shares import is_share
from rdfsearch.engine.graph.tensor import Statement
from rdfsearch.engine.graph.terms import address_key
from rdfsearch.models import Dataset, Edit, Override
from rdfsearch.services import datasets
from rdfsearch.services.edits.working_copy import WorkingCopy

State = Override.State
KEYS_PER_QUERY = 900


@dataclass
class StatementDraft:
    """An edit that is not yet recorded."""

    working_copy: WorkingCopy
    summary: str
    about: str = ""  # the node whose statements it changes
    wanted: dict[Statement, bool] = field(default_factory=dict)  # whether each is to hold
    watched: set[str] = field(default_factory=set)  # nodes on which any edit by someone else is a conflict
    settled: set[Statement] = field(default_factory=set)  # recorded even if they hold as they did
    replaces: bool = False  # whether an added statement that goes is merely undone, so that a file may still state it
    withdrawn: set[Statement] = field(default_factory=set)  # retracted in spite of that, with nothing in their place
    is_withdrawal: bool = False  # whether visitors must wait for it, whatever else it adds

    def state(self, node: str, predicate: str, *terms: str) -> None:
        """Make these all that a predicate says of one of curation's own nodes."""
        self.watched.add(node)
        self.wanted |= {(node, predicate, old): False for old in self.working_copy.curation.terms(node, predicate)}
        self.wanted |= {(node, predicate, term): True for term in terms}


class _Step(NamedTuple):
    row: Override
    state: str
    base: list[str] | None


def digest_of(statement: Statement) -> str:
    return blake2b(" ".join(statement).encode(), digest_size=16).hexdigest()


@transaction.atomic
def record(draft: StatementDraft, who: User, seen: int) -> Edit | None:
    """`seen` is the revision that the curator's page showed. Returns None if there was nothing to change."""
    dataset = draft.working_copy.dataset
    _refuse_if_stale(draft, seen)
    holding = set().union(*map(draft.working_copy.statements, {statement[0] for statement in draft.wanted}))
    changed = {
        digest_of(said): said
        for said, holds in draft.wanted.items()
        if holds != (said in holding) or said in draft.settled
    }
    if all(predicate in IDENTIFYING for _, predicate, _ in changed.values()):
        return None
    known = _overrides(dataset, "about", map(address_key, {statement[0] for statement in changed.values()}))
    bases = _in_files(holding, known.values())
    changes, blanks = [], Blanks(draft.working_copy.graph)
    for digest, statement in changed.items():
        row = known.get(digest) or untouched(dataset, statement, in_files=statement in holding)
        row.anchors |= blanks.anchors(statement)
        if draft.replaces and not draft.wanted[statement] and not row.in_files and statement not in draft.withdrawn:
            changes.append(_Step(row, State.UNDONE, row.base))
        else:
            state = State.ADDED if draft.wanted[statement] else State.RETRACTED
            changes.append(_Step(row, state, sorted(bases[statement[:2]])))
    about = draft.about and address_key(draft.about)
    edit = Edit(dataset=dataset, who=who, summary=draft.summary.replace("\0", "�"), about=about)
    return _save(edit, changes, draft.is_withdrawal)


@transaction.atomic
def undo(edit: Edit, who: User) -> Edit:
    dataset = edit.dataset
    dataset.lock()
    edit.refuse_if_undone()
    # Other edits of the same feature may rest on the statements that identify it.
    rows = [row for row in _overrides(dataset, "digest", edit.changes).values() if row.predicate not in IDENTIFYING]
    # A feature has one name, so whatever gave it another is in the way too.
    settings = {(row.about, row.predicate) for row in rows if is_ours(row.subject)}
    siblings = _overrides(dataset, "about", {about for about, _ in settings}).values()
    rivals = {row.digest for row in rows} | {row.digest for row in siblings if (row.about, row.predicate) in settings}
    rivals |= _resting_on_each_other(dataset, rows)
    in_force = edit.later_in_force()
    later = (other for other in dataset.edits.filter(pk__gt=edit.pk) if other.pk in in_force)
    if blocker := next((other for other in later if not rivals.isdisjoint(other.changes)), None):
        raise EditRefusedError(f"A later edit changed the same thing. Undo that first: {blocker}.")
    undoing = Edit(dataset=dataset, who=who, summary=edit.summary_of_undoing(), about=edit.about, undoes=edit)
    steps = []
    for row in rows:
        state, _, *earlier_base = edit.changes[row.digest]
        steps.append(_Step(row, state, next(iter(earlier_base), row.base)))
    return _save(undoing, steps)


def _resting_on_each_other(dataset: Dataset, rows: list[Override]) -> set[str]:
    """The digests of the cells of the entities and facets that these rows write, and of what writes or removes the
    entities that they are about.
    """
    entities = {row.value for row in rows if row.predicate == WRITTEN}
    facets = {row.subject for row in rows if row.predicate == KIND}
    nodes = entities | {entity_node(subject) for subject in {row.subject for row in rows}}
    predicates = dataset.overrides.values_list("predicate", flat=True).distinct() if facets else []
    columns = [predicate for predicate in predicates if facet_node(path_key(predicate)) in facets]
    return {*_overrides(dataset, "about", map(address_key, nodes)), *_overrides(dataset, "predicate", columns)}


def _in_files(holding: set[Statement], edited: Iterable[Override]) -> dict[tuple[str, str], list[str]]:
    """By subject and predicate, the values that the build's files give, whatever curators have made of them."""
    found = defaultdict(list)
    for said, is_stated in (dict.fromkeys(holding, True) | {row.statement: row.in_files for row in edited}).items():
        if is_stated and not is_ours(said[0]):
            found[said[:2]].append(said[2])
    return found


def _refuse_if_stale(draft: StatementDraft, seen: int) -> None:
    dataset = draft.working_copy.dataset
    digests, keys = set(map(digest_of, draft.wanted)), set(map(address_key, draft.watched))
    for row in dataset.overrides.filter(revision__gt=seen).order_by("-revision"):
        if row.digest in digests or row.about in keys:
            raise EditRefusedError(_conflict_with(dataset.edits.filter(revision=row.revision).first()))


def _conflict_with(edit: Edit | None) -> str:
    if edit is None:
        return "Not saved: since you opened this page, a new version of a file changed the same thing."
    return f"Not saved: since you opened this page, {edit.who or 'another curator'} changed the same thing. {edit}."


def _overrides(dataset: Dataset, column: str, values: Iterable[str]) -> dict[str, Override]:
    """Those that have one of the values, by digest. A paste has more of them than one query can take."""
    parts = (dataset.overrides.filter(**{f"{column}__in": batch}) for batch in batches(values, KEYS_PER_QUERY))
    return {row.digest: row for part in parts for row in part}


def untouched(dataset: Dataset, statement: Statement, in_files: bool) -> Override:
    subject, predicate, value = statement
    said = {"subject": subject, "predicate": predicate, "value": value}
    keys = {"dataset_id": dataset.pk, "digest": digest_of(statement), "about": address_key(subject)}
    return Override(**said, **keys, state=State.UNDONE, in_files=in_files)


def update_all(rows: list[Override], fields: list[str]) -> None:
    """As an upsert, since `bulk_update` takes a millisecond a row."""
    Override.objects.bulk_create(rows, 500, update_conflicts=True, update_fields=fields, unique_fields=["id"])


def _save(edit: Edit, steps: list[_Step], is_withdrawal: bool = False) -> Edit:
    datasets.rebuild(edit.dataset, withdrawal=is_withdrawal or _withdraws(steps))
    edit.revision = Dataset.objects.values_list("revision", flat=True).get(pk=edit.dataset_id)
    edit.changes = {
        row.digest: [row.state, state, *([] if row.base in (None, base) else [row.base])] for row, state, base in steps
    }
    edit.save()
    for row, state, base in steps:
        row.state, row.base, row.revision = state, base, edit.revision
    update_all([row for row, _, _ in steps if row.pk], ["state", "base", "anchors", "revision"])
    Override.objects.bulk_create([row for row, _, _ in steps if not row.pk], batch_size=500)
    return edit


def _withdraws(steps: list[_Step]) -> bool:
    """Whether something is hidden, or retracted with nothing in its place. Visitors must not see it meanwhile."""
    if any(row.predicate == HIDDEN and state == State.ADDED for row, state, _ in steps):
        return True
    data = [(row, state) for row, state, _ in steps if not (is_ours(row.subject) or is_share(row.subject))]
    is_retracted = any(row.holds and state in (State.RETRACTED, State.HELD) for row, state in data)
    return is_retracted and not any(
        state == State.ADDED or (state == State.UNDONE and row.in_files) for row, state in data
    )
