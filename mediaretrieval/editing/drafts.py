"""The one way in which a curator's edit is written: under the library's lock, with its history."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import QuerySet

from mediaretrieval import curating
from mediaretrieval.models import Change, Cluster, Edit, Item, Library, TagSuggestion

Values = dict[str, Any]  # a row's values, by attribute name

# For each model that history covers: its column in Change, and the way from it to its library.
SUBJECTS: dict[Any, tuple[str, str]] = {
    Item: ("item_id", "library"),
    Cluster: ("cluster_id", "library"),
    TagSuggestion: ("suggestion_id", "item__library"),
}


def lock(library_id: int) -> None:
    """Make other editors of the library wait until the caller's transaction ends."""
    list(Library.objects.select_for_update().filter(pk=library_id))


class Draft:
    """An edit in the making. Use it inside one transaction; nothing is written before `save`."""

    def __init__(self, library: Library, who: User) -> None:
        lock(library.pk)
        self.library, self.who = library, who
        self._changes: dict[Any, list[Change]] = defaultdict(list)

    def revise(self, rows: QuerySet, fields: Sequence[str], revised: Callable[[Values], Values]) -> int:
        """Give each of this library's rows the values that `revised` makes of its `pk` and `fields`.

        Returns how many rows that changes.
        """
        column, to_library = SUBJECTS[rows.model]
        chosen = rows.model.objects.filter(pk__in=rows.values("pk"), **{to_library: self.library})
        changes = []
        for row in chosen.select_for_update().values("pk", *fields):
            if after := {field: value for field, value in revised(row).items() if value != row[field]}:
                changes.append(
                    Change(before={field: row[field] for field in after}, after=after, **{column: row["pk"]})
                )
        self._changes[rows.model] += changes
        return len(changes)

    def assign(self, rows: QuerySet, **values: Any) -> int:
        return self.revise(rows, list(values), lambda row: values)

    def save(self, summary: str, undoes: Edit | None = None) -> Edit | None:
        """Returns None, and leaves no trace, if nothing would change."""
        if not any(self._changes.values()):
            return None
        edit = Edit.objects.create(library=self.library, who=self.who, summary=summary, undoes=undoes)
        for model, changes in self._changes.items():
            _write(model, changes)
            for change in changes:
                change.edit_id = edit.pk
            Change.objects.bulk_create(changes, batch_size=1000)
        curating.changed(self.library)
        return edit


def _write(model: Any, changes: list[Change]) -> None:
    # bulk_update compiles a CASE branch for each row, which would hold the lock many times as long.
    quote, column = connection.ops.quote_name, SUBJECTS[model][0]
    with connection.cursor() as cursor:
        for name in {name for change in changes for name in change.after}:
            field = model._meta.get_field(name)
            cursor.executemany(
                f"UPDATE {quote(model._meta.db_table)} SET {quote(field.column)} = %s WHERE id = %s",
                [
                    (field.get_db_prep_save(change.after[name], cursor.db), getattr(change, column))
                    for change in changes
                    if name in change.after
                ],
            )
