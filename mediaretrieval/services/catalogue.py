"""A library's shown items as arrays in this process. They come from the rows and not from a build, so they wait for no
job."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

from django.db.models import QuerySet

from mediaretrieval.engine.catalogue import TAG, Catalogue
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
    columns = "pk", "name", "title", "date", "kind", "tags", "cluster", "camera", "address"
    rows = list(items.values_list(*columns))
    ids, names, titles, dates, kinds, tags, clusters, cameras, addresses = (
        [row[at] for row in rows] for at in range(len(columns))
    )
    single = {KIND: kinds, CLUSTER: clusters, "camera": cameras, "site": map(site_of, addresses)}
    facets = {facet: ([str(value)] if value else [] for value in values) for facet, values in single.items()}
    names = [title or name for title, name in zip(titles, names, strict=True)]
    return Catalogue.of(ids, names, dates, {TAG: tags, **facets})


placements_of = _Follower(_placements)
catalogue_of = _Follower(_catalogue)
