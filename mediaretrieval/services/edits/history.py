"""Drafting an edit, and undoing it whole or not at all. Undoing an undo is a redo."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from kxsite.collections.models import EditRefusedError
from kxsite.engine import batching
from kxsite.text import quoted
from mediaretrieval import jobs
from mediaretrieval.models import Change, Edit, Item, Library, PendingBatch
from mediaretrieval.services import suggestions
from mediaretrieval.services.edits import writing
from mediaretrieval.services.edits.writing import SUBJECTS, Step, Values, carry_over


class RowDraft:
    """An edit in the making. Nothing is written before `save`.

    Use it outside any transaction. Only an edit of one row may be inside one, and says so with `is_single`.
    """

    def __init__(self, library: Library, who: User, is_single: bool = False) -> None:
        self.library, self.who, self._is_single = library, who, is_single
        self._steps: dict[Any, dict[int, Step]] = defaultdict(dict)
        self._latest = self._latest_edit()

    def revise(self, rows: QuerySet, fields: Sequence[str], revised: Callable[[Values], Values]) -> int:
        """Give each of this library's rows the values that `revised` makes of its `pk` and `fields`.

        Returns how many rows that changes. A draft revises a row once.
        """
        self._await_earlier(fields)
        _, to_library = SUBJECTS[rows.model]
        steps = {}
        for row in rows.order_by("pk").values("pk", to_library, *fields):
            # Given this condition and a set of ids, SQLite tries every id with every item of the library.
            if row[to_library] != self.library.pk:
                continue
            if after := {field: value for field, value in revised(row).items() if value != row[field]}:
                steps[row["pk"]] = Step({field: row[field] for field in after}, after)
        self._steps[rows.model] |= steps
        return len(steps)

    def assign(self, rows: QuerySet, **values: Any) -> int:
        return self.revise(rows, list(values), lambda row: values)

    def save(self, summary: str, undoes: Edit | None = None) -> Edit | None:
        """Returns once every row is written; or None, and leaves no trace, if nothing would change."""
        parts = [(model, steps) for model in SUBJECTS for steps in batching.batches(self._steps[model].items())]
        if not (batches := [writing.pending_batch(model, steps) for model, steps in parts]):
            return None
        is_large = sum(len(steps) for _, steps in parts) > batching.BATCH_SIZE
        with transaction.atomic():
            self.library.lock()
            if undoes and self._latest_edit() != self._latest:
                raise EditRefusedError("Someone was editing the library at that moment. Try again.")
            edit = Edit.objects.create(library=self.library, who=self.who, summary=summary, undoes=undoes)
            for batch in batches:
                batch.library, batch.edit = self.library, edit
            if is_large:
                PendingBatch.objects.bulk_create(batches)
                jobs.FINISH_EDITS.enqueue(self.library)  # in case this process dies
            elif sum(map(writing.write, batches)):
                jobs.INDEX.enqueue(self.library)
            else:
                edit.delete()  # someone else was quicker to do the same
                return None
        if is_large:
            writing.write_pending(self.library)
        if any(step.after.get("published") is False for step in self._steps[Item].values()):
            unpublished = edit.changes.filter(item__published=False).values_list("item__tags", flat=True)
            transaction.on_commit(partial(suggestions.forget_tags, self.library, unpublished))
        return edit

    def _await_earlier(self, fields: Sequence[str]) -> None:
        """A row that an unfinished edit has yet to reach might seem to need no change."""
        unfinished = " ".join(writing.pending(self.library).values_list("fields", flat=True)).split()
        if not self._is_single and set(fields) & set(unfinished):
            writing.write_pending(self.library)

    def _latest_edit(self) -> int | None:
        return self.library.edits.values_list("pk", flat=True).first()


def undo(edit: Edit, who: User) -> Edit:
    draft = RowDraft(edit.library, who)
    writing.write_pending(edit.library)
    edit.refuse_if_undone()
    later, homes = edit.later_in_force(), _homes(edit)
    for model, (column, _) in SUBJECTS.items():
        changes = edit.changes.filter(**{f"{column}__isnull": False})
        steps = {pk: Step(before, after) for pk, before, after in changes.values_list(column, "before", "after")}
        since = Change.objects.filter(edit__gt=edit.pk, **{f"{column}__in": changes.values(column)})
        _refuse_if_edited_again(steps, since, column, later)
        fields = {field for step in steps.values() for field in step.before}
        rows = model.objects.filter(pk__in=changes.values(column))
        draft.revise(rows, sorted(fields), partial(_reverted, steps, homes))
    if undone := draft.save(edit.summary_of_undoing(), undoes=edit):
        return undone
    raise EditRefusedError("What it changed has since been changed back or deleted.")


def _refuse_if_edited_again(steps: dict[int, Step], since: QuerySet[Change], column: str, in_force: set[int]) -> None:
    latest_first = since.order_by("-edit_id").values_list("pk", "edit", column, "before", "after")
    for pk, edit_id, subject_id, before, after in latest_first:
        if edit_id in in_force and Step(before, after).decisions & steps[subject_id].decisions:
            change = Change.objects.get(pk=pk)
            raise EditRefusedError(
                f"It would overwrite a later edit of {quoted(str(change))} by "
                f"{change.edit.who or 'a former curator'}: {change.edit}. Undo that first."
            )


def _homes(edit: Edit) -> dict[int, int]:
    """For each cluster that still exists, the one that stands for it once the edit is undone."""
    merges: dict[int, int | None] = dict(edit.library.clusters.values_list("pk", "merged_into"))
    for pk, before in edit.changes.filter(cluster__isnull=False).values_list("cluster", "before"):
        if "merged_into_id" in before and before["merged_into_id"] is None:
            merges[pk] = None
    return {pk: merged_into or pk for pk, merged_into in merges.items()}


def _reverted(steps: dict[int, Step], homes: dict[int, int], row: Values) -> Values:
    before, after = steps[row["pk"]]
    values = dict(before)
    for field, old in before.items():
        if field == "tags":
            values[field] = carry_over(after[field], old, row[field])
        elif field == "cluster_id":
            values[field] = homes.get(old)
        elif field == "merged_into_id":
            values[field] = None if homes.get(old) == row["pk"] else homes.get(old)
        elif row[field] not in (old, after[field]):
            raise EditRefusedError(
                f"It would overwrite the {field} that a later upload gave: {quoted(str(row[field]))}."
            )
    return values
