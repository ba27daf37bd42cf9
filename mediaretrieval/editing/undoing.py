"""Taking an edit back, whole or not at all. An undo is itself an edit, so undoing it is a redo."""

from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from mediaretrieval.editing.drafts import SUBJECTS, Draft, Step, Values
from mediaretrieval.editing.tags import carry_over
from mediaretrieval.editing.wording import quoted
from mediaretrieval.models import Change, Edit


class CannotUndo(Exception):
    """Its text tells the curator why."""


@transaction.atomic
def undo(edit: Edit, who: User) -> Edit:
    draft = Draft(edit.library, who)
    if Edit.objects.filter(undoes=edit).exists():
        raise CannotUndo("It has been undone already.")
    later, homes = _later_edits_in_force(edit), _homes(edit)
    for model, (column, _) in SUBJECTS.items():
        changes = edit.changes.filter(**{f"{column}__isnull": False})
        steps = {pk: Step(before, after) for pk, before, after in changes.values_list(column, "before", "after")}
        since = Change.objects.filter(edit__gt=edit.pk, **{f"{column}__in": changes.values(column)})
        _refuse_if_edited_again(steps, since, column, later)
        fields = {field for step in steps.values() for field in step.before}
        rows = model.objects.filter(pk__in=changes.values(column))
        draft.revise(rows, sorted(fields), partial(_reverted, steps, homes))
    if undone := draft.save(_summary(edit), undoes=edit):
        return undone
    raise CannotUndo("What it changed has since been changed back or deleted.")


def _summary(edit: Edit) -> str:
    is_redo = False
    while edit.undoes:
        edit, is_redo = edit.undoes, not is_redo
    return f"{'Redid' if is_redo else 'Undid'}: {edit.summary}"


def _later_edits_in_force(edit: Edit) -> set[int]:
    in_force: set[int] = set()
    for pk, undoes in edit.library.edits.filter(pk__gt=edit.pk).order_by("pk").values_list("pk", "undoes"):
        if undoes in in_force:
            in_force.remove(undoes)
        else:
            in_force.add(pk)
    return in_force


def _refuse_if_edited_again(steps: dict[int, Step], since: QuerySet[Change], column: str, in_force: set[int]) -> None:
    latest_first = since.order_by("-edit_id").values_list("pk", "edit", column, "before", "after")
    for pk, edit_id, subject_id, before, after in latest_first:
        if edit_id in in_force and _decisions(Step(before, after)) & _decisions(steps[subject_id]):
            change = Change.objects.get(pk=pk)
            raise CannotUndo(
                f"It would overwrite a later edit of {quoted([str(change)])} by "
                f"{change.edit.who or 'a former curator'}: {change.edit}. Undo that first."
            )


def _decisions(step: Step) -> set[str]:
    """Each tag is a decision of its own, while an item's cluster and its pin are one."""
    fields = {"cluster_id" if field == "pinned" else field for field in step.after if field != "tags"}
    tags = set(step.before.get("tags", [])) ^ set(step.after.get("tags", []))
    return fields | {f"tag {tag.casefold()}" for tag in tags}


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
            raise CannotUndo(f"It would overwrite the {field} that a later upload gave: {quoted([str(row[field])])}.")
    return values
