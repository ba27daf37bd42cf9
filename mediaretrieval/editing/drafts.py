"""The one way in which a curator's edit is written: under the library's lock, with its history."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import QuerySet

from mediaretrieval import curating
from mediaretrieval.models import Change, Cluster, Correction, Edit, Item, Library, TagSuggestion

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


def lock(library_id: int) -> None:
    """Make other curators, and the jobs that write to the library, wait until the caller's transaction ends."""
    list(Library.objects.select_for_update().filter(pk=library_id))


class Draft:
    """An edit in the making. Use it inside one transaction; nothing is written before `save`."""

    def __init__(self, library: Library, who: User) -> None:
        lock(library.pk)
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
        curating.changed(self.library)
        return edit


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
