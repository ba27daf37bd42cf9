"""A library's shown items as arrays in this process. They come from the rows and not from a build, so they wait for no
job."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

from django.db.models import QuerySet

from mediaretrieval.engine.catalogue import TAG, Catalogue, Entry
from mediaretrieval.engine.placements import Placements
from mediaretrieval.models import Item, Library, site_of
from mediaretrieval.services import revisions

CLUSTER, KIND = "cluster", "kind"
FACETS = {KIND: "Kind", TAG: "Tag", CLUSTER: "Cluster", "camera": "Camera", "site": "Site"}


class Table(Protocol):
    def spliced(self, new: Self, changed: Collection[int]) -> Self: ...


T = TypeVar("T", bound=Table)


@dataclass
class _Follower(Generic[T]):
    """Keeps a table for each library, and reads only the items that have changed since it was last asked."""

    read: Callable[[QuerySet[Item]], T]
    _tables: dict[Path, tuple[int, int, T]] = field(default_factory=dict)  # with their two revisions

    def __call__(self, library: Library) -> T:
        revision, cluster_revision, table = self._tables.get(library.folder, (0, 0, None))
        if table is not None and revision >= library.revision and cluster_revision >= library.cluster_revision:
            return table
        is_of_use = table is not None and cluster_revision == library.cluster_revision
        changed = revisions.changed_since(library, revision) if is_of_use else None
        if table is None or changed is None:
            table = self.read(library.shown_items())
        elif changed:
            table = table.spliced(self.read(library.shown_items(changed)), changed)
        for folder in [folder for folder in list(self._tables) if not folder.exists()]:
            self._tables.pop(folder, None)
        self._tables[library.folder] = library.revision, library.cluster_revision, table
        return table


def _placements(items: QuerySet[Item]) -> Placements:
    rows = items.order_by().values_list("pk", "cluster", "kind", "redacted_in")
    return Placements.of((pk, cluster, kind == "page", redacted_in) for pk, cluster, kind, redacted_in in rows)


def _catalogue(items: QuerySet[Item]) -> Catalogue:
    rows, entries = items.values_list("pk", "name", "title", "date", "kind", "tags", "cluster", "camera", "address"), []
    for pk, name, title, date, kind, tags, cluster, camera, address in rows:
        values = {TAG: tags, KIND: [kind], CLUSTER: [str(cluster or "")], "camera": [camera]}
        entries.append(Entry(pk, title or name, date, values | {"site": [address and site_of(address)]}))
    return Catalogue.of(entries, list(FACETS))


placements_of = _Follower(_placements)
catalogue_of = _Follower(_catalogue)
