"""Writing an edit under the library's lock, and undoing it whole or not at all. Undoing an undo is a redo."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import QuerySet

from kxsite.collections.models import EditRefusedError
from kxsite.text import quoted
from mediaretrieval.engine.images.annotation import distinct_tags
from mediaretrieval.models import Change, Cluster, Correction, Edit, Item, Library, TagSuggestion
from mediaretrieval.services import libraries

Values = dict[str, Any]  # a row's values, by attribute name

# For each model that history covers: its column in Change, and the way from it to its library.
SUBJECTS: dict[Any, tuple[str, str]] = {
    Item: ("item_id", "library"),
    Cluster: ("cluster_id", "library"),
    TagSuggestion: ("suggestion_id", "item__library"),
    Correction: ("correction_id", "item__library"),
}


class Step(NamedTuple):
    """The fields of one row that an edit changed."""

    before: Values
    after: Values


class RowDraft:
    """An edit in the making. Use it inside one transaction; nothing is written before `save`."""

    def __init__(self, library: Library, who: User) -> None:
        library.lock()
        self.library, self.who = library, who
        self._steps: dict[Any, dict[int, Step]] = defaultdict(dict)

    def revise(self, rows: QuerySet, fields: Sequence[str], revised: Callable[[Values], Values]) -> int:
        """Give each of this library's rows the values that `revised` makes of its `pk` and `fields`.

        Returns how many rows that changes. A draft revises a row once.
        """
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
        """Returns None, and leaves no trace, if nothing would change."""
        if not any(self._steps.values()):
            return None
        edit = Edit.objects.create(library=self.library, who=self.who, summary=summary, undoes=undoes)
        # The ORM's bulk methods build objects and expressions for every row, and so hold the lock much longer.
        for model, steps in self._steps.items():
            _update_rows(model, steps)
            _insert_changes(edit, SUBJECTS[model][0], steps)
        libraries.changed(self.library)
        return edit


@transaction.atomic
def undo(edit: Edit, who: User) -> Edit:
    draft = RowDraft(edit.library, who)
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


def carry_over(before: list[str], after: list[str], current: list[str]) -> list[str]:
    """Do to `current` what turned `before` into `after`, and keep whatever else has happened to it."""
    if current == before:
        return after
    removed, known = set(before) - set(after), set(before)
    return distinct_tags([tag for tag in current if tag not in removed] + [tag for tag in after if tag not in known])


def _update_rows(model: Any, steps: dict[int, Step]) -> None:
    with connection.cursor() as cursor:
        for name in {name for step in steps.values() for name in step.after}:
            field = model._meta.get_field(name)
            values = ((step.after[name], pk) for pk, step in steps.items() if name in step.after)
            cursor.executemany(
                f'UPDATE {model._meta.db_table} SET "{field.column}" = %s WHERE id = %s',
                [(field.get_db_prep_save(value, cursor.db), pk) for value, pk in values],
            )


def _insert_changes(edit: Edit, column: str, steps: dict[int, Step]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(
            f'INSERT INTO {Change._meta.db_table} (edit_id, {column}, "before", "after") VALUES (%s, %s, %s, %s)',
            [(edit.pk, pk, json.dumps(step.before), json.dumps(step.after)) for pk, step in steps.items()],
        )


def _refuse_if_edited_again(steps: dict[int, Step], since: QuerySet[Change], column: str, in_force: set[int]) -> None:
    latest_first = since.order_by("-edit_id").values_list("pk", "edit", column, "before", "after")
    for pk, edit_id, subject_id, before, after in latest_first:
        if edit_id in in_force and _decisions(Step(before, after)) & _decisions(steps[subject_id]):
            change = Change.objects.get(pk=pk)
            raise EditRefusedError(
                f"It would overwrite a later edit of {quoted(str(change))} by "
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
            raise EditRefusedError(
                f"It would overwrite the {field} that a later upload gave: {quoted(str(row[field]))}."
            )
    return values
