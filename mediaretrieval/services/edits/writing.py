"""Putting an edit into the rows. A large one is stored whole, so that no crash loses part of it, and then written
batch by batch."""

import json
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import QuerySet

from kxsite.collections.turns import Turns
from mediaretrieval import jobs
from mediaretrieval.engine.images.annotation import distinct_tags
from mediaretrieval.models import Change, Cluster, Correction, Edit, Item, Library, PendingBatch, TagSuggestion
from mediaretrieval.services import libraries, revisions

Values = dict[str, Any]  # a row's values, by attribute name

# For each model that history covers: its column in Change, and the way from it to its library. They are written in
# this order, so that the clustering knows of a name or a merge before any item has moved.
SUBJECTS: dict[Any, tuple[str, str]] = {
    Cluster: ("cluster_id", "library"),
    TagSuggestion: ("suggestion_id", "item__library"),
    Correction: ("correction_id", "item__library"),
    Item: ("item_id", "library"),
}


class Step(NamedTuple):
    """The fields of one row that an edit changed."""

    before: Values
    after: Values

    @property
    def decisions(self) -> set[str]:
        """Each tag is a decision of its own, while an item's cluster and its pin are one."""
        fields = {"cluster_id" if field == "pinned" else field for field in self.after if field != "tags"}
        tags = set(self.before.get("tags", [])) ^ set(self.after.get("tags", []))
        return fields | {f"tag {tag.casefold()}" for tag in tags}


def carry_over(before: list[str], after: list[str], current: list[str]) -> list[str]:
    """Do to `current` what turned `before` into `after`, and keep whatever else has happened to it."""
    if current == before:
        return after
    removed, known = set(before) - set(after), set(before)
    return distinct_tags([tag for tag in current if tag not in removed] + [tag for tag in after if tag not in known])


def pending_batch(model: Any, steps: list[tuple[int, Step]]) -> PendingBatch:
    fields = {field for _, step in steps for field in step.after}
    return PendingBatch(column=SUBJECTS[model][0], fields=" ".join(sorted(fields)), steps=json.dumps(steps))


def pending(library: Library) -> QuerySet[PendingBatch]:
    return PendingBatch.objects.filter(library=library).order_by("pk")


def write_pending(library: Library, begin: Callable[[], AbstractContextManager] = transaction.atomic) -> None:
    """The request that made the edit, a later one and a job may all be at it at once."""
    turns = Turns(library, begin)
    while pending(library).exists():
        with turns.take():
            if batch := pending(library).first():
                write(batch)
                batch.delete()
                if not pending(library).exists():
                    jobs.INDEX.enqueue(library)


def write(batch: PendingBatch) -> int:
    """Hold the library's lock. Returns how many rows have changed."""
    model = next(model for model, (column, _) in SUBJECTS.items() if column == batch.column)
    steps = _as_rows_now_stand(batch, model)
    # The ORM's bulk methods build objects and expressions for every row, and so hold the lock much longer.
    _update_rows(model, steps)
    _insert_changes(batch.edit, batch.column, steps)
    revisions.revise(batch.library, _items_changed(model, steps))
    if model is Correction:
        dropped = [pk for pk, step in steps.items() if not step.after["kept"]]
        libraries.redact(batch.library, Item.objects.filter(corrections__in=dropped))
    elif unpublished := [pk for pk, step in steps.items() if step.after.get("published") is False]:
        libraries.withdraw(batch.library, Item.objects.filter(pk__in=unpublished))
        libraries.redact_larger_copies(batch.library, Item.objects.filter(pk__in=unpublished))
    return len(steps)


def _items_changed(model: Any, steps: dict[int, Step]) -> Iterable[int]:
    if model is Correction:
        return Correction.objects.filter(pk__in=steps).values_list("item", flat=True)
    return steps if model is Item else []


def _as_rows_now_stand(batch: PendingBatch, model: Any) -> dict[int, Step]:
    """The steps were worked out without the lock, and uploads, jobs and other edits may have written since."""
    planned = {pk: Step(*step) for pk, step in json.loads(batch.steps)}
    for pk in _decided_again(batch, planned):
        del planned[pk]
    clusters = {step.after["cluster_id"] for step in planned.values() if "cluster_id" in step.after}
    homes = {pk: into or pk for pk, into in Cluster.objects.filter(pk__in=clusters).values_list("pk", "merged_into")}
    steps = {}
    for row in model.objects.filter(pk__in=planned).order_by("pk").values("pk", *batch.fields.split()):
        before, after = planned[row["pk"]]
        if "tags" in after:
            after["tags"] = carry_over(before["tags"], after["tags"], row["tags"])
        if "cluster_id" in after:
            after["cluster_id"] = homes.get(after["cluster_id"])
        if after := {field: value for field, value in after.items() if value != row[field]}:
            steps[row["pk"]] = Step({field: row[field] for field in after}, after)
    return steps


def _decided_again(batch: PendingBatch, planned: dict[int, Step]) -> set[int]:
    """The rows on which a later edit has overtaken this one."""
    if not (later := list(batch.library.edits.filter(pk__gt=batch.edit_id).values_list("pk", flat=True))):
        return set()
    changes = Change.objects.filter(edit__in=later, **{f"{batch.column}__in": planned})
    rows = changes.values_list(batch.column, "before", "after")
    return {pk for pk, before, after in rows if Step(before, after).decisions & planned[pk].decisions}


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
