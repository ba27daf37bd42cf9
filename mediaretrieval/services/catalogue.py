"""A library's catalogue. It comes from the rows and not from a build, so it waits for no job."""

from functools import lru_cache
from uuid import UUID

from mediaretrieval.engine.catalogue import TAG, Catalogue, Entry
from mediaretrieval.models import Item, Library, site_of

CLUSTER, KIND = "cluster", "kind"
FACETS = {KIND: "Kind", TAG: "Tag", CLUSTER: "Cluster", "camera": "Camera", "site": "Site"}


def catalogue_of(library: Library) -> Catalogue:
    return _catalogue(library.key, library.revision, library.cluster_revision)


@lru_cache(maxsize=16)
def _catalogue(key: UUID, *revisions: int) -> Catalogue:
    columns = ("pk", "name", "title", "date", "kind", "tags", "cluster", "camera", "address")
    entries = []
    for row in Item.objects.shown().filter(library__key=key).values_list(*columns, named=True):
        single = {KIND: row.kind, CLUSTER: str(row.cluster or ""), "camera": row.camera, "site": site_of(row.address)}
        values = {TAG: row.tags} | {facet: [value] for facet, value in single.items()}
        entries.append(Entry(row.pk, row.title or row.name, row.date, values))
    return Catalogue(entries, list(FACETS))
