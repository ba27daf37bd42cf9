"""What a library shows without a search. It comes from the rows, so an unpublished item is gone from it at once."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from kxsite.text import counted
from mediaretrieval.models import Cluster, Item, Library
from mediaretrieval.services.catalogue import placements_of

TILE_PICTURES = 3
STRIP_PICTURES = 4


@dataclass(frozen=True)
class ItemCounts:
    images: int = 0
    pages: int = 0

    def __bool__(self) -> bool:
        return bool(self.images or self.pages)

    def __str__(self) -> str:
        counts = {"image": self.images, "page": self.pages}
        return " and ".join(counted(count, noun) for noun, count in counts.items() if count) or "0 items"


@dataclass(frozen=True)
class Tile:
    cluster: Cluster
    size: int
    counts: ItemCounts
    samples: list[Item]  # the cover first


@dataclass(frozen=True)
class LibraryCard:
    library: Library
    counts: ItemCounts
    samples: list[Item]


@dataclass(frozen=True)
class Listing:
    """Some of a library's shown items in order, for a `Paginator`. Only the rows of a slice are read."""

    library: Library
    ids: np.ndarray

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, part: slice) -> list[Item]:
        ids = self.ids[part].tolist()
        found = by_id(self.library, ids)
        return [found[pk] for pk in ids if pk in found]


def shown(library: Library) -> QuerySet[Item]:
    return library.items.shown().defer("imported")


def by_id(library: Library, ids: Collection[int]) -> dict[int, Item]:
    """Those of some items that are shown."""
    items = list(library.shown_items(ids).defer("imported").select_related("cluster"))
    for item in items:
        item.library = library
    return {item.pk: item for item in items}


def listing(library: Library, kind: Item.Kind | None = None, cluster: int | None = None) -> Listing:
    """The oldest first. `cluster` may be NO_CLUSTER."""
    placements = placements_of(library)
    wanted = np.ones(len(placements.ids), bool) if cluster is None else placements.clusters == cluster
    if kind:
        wanted &= placements.is_page == (kind == Item.Kind.PAGE)
    return Listing(library, placements.ids[wanted])


def newest_first(library: Library) -> Listing:
    return Listing(library, placements_of(library).ids[::-1])


def item_counts(library: Library, cluster: int | None = None) -> ItemCounts:
    return ItemCounts(*(len(listing(library, kind, cluster)) for kind in (Item.Kind.IMAGE, Item.Kind.PAGE)))


def cluster_sizes(library: Library) -> list[tuple[int, int]]:
    """The id and size of each cluster that has anything to show, the largest first."""
    return placements_of(library).cluster_sizes


def tiles(library: Library, sizes: Iterable[tuple[int, int]]) -> list[Tile]:
    placements, size_of = placements_of(library), dict(sizes)
    clusters, samples, counts = Cluster.objects.in_bulk(size_of), {}, {}
    for pk, cluster in clusters.items():
        rows = np.flatnonzero(placements.clusters == pk)
        members, pages = placements.ids[rows], int(placements.is_page[rows].sum())
        samples[pk] = members[np.argsort(members != cluster.cover_id, kind="stable")[:TILE_PICTURES]].tolist()
        counts[pk] = ItemCounts(len(members) - pages, pages)
    items = by_id(library, [item for own in samples.values() for item in own])
    return [
        Tile(clusters[pk], size, counts[pk], pictures)
        for pk, size in size_of.items()
        if (pictures := [items[item] for item in samples.get(pk, []) if item in items])
    ]


def library_cards(libraries: QuerySet[Library]) -> list[LibraryCard]:
    newest = {library: newest_first(library).ids[:STRIP_PICTURES].tolist() for library in libraries}
    rows = Item.objects.shown().select_related("library").defer("imported")
    items = rows.in_bulk([pk for own in newest.values() for pk in own])
    return [
        LibraryCard(library, item_counts(library), [items[pk] for pk in own if pk in items])
        for library, own in newest.items()
    ]
