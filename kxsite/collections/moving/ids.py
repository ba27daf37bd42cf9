"""The ids of a table's rows, at eight bytes each."""

from array import array
from bisect import bisect_left

from django.db.models import QuerySet


class Ids:
    def __init__(self, rows: QuerySet) -> None:
        self._ids = array("q", sorted(rows.values_list("pk", flat=True).iterator()))

    def __len__(self) -> int:
        return len(self._ids)

    def rank(self, pk: object) -> int | None:
        if not isinstance(pk, int):
            return None
        at = bisect_left(self._ids, pk)
        return at if at < len(self._ids) and self._ids[at] == pk else None
