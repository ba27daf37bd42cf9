"""What a library shows without a search. It comes from the rows, so an unpublished item is gone from it at once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Case, Count, F, Q, QuerySet, When, Window
from django.db.models.functions import RowNumber

from kxsite.text import counted
from mediaretrieval.models import Cluster, Item, Library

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


def shown(library: Library) -> QuerySet[Item]:
    return library.items.shown().defer("imported")


def item_counts(items: QuerySet[Item]) -> ItemCounts:
    """Of some items of one library."""
    return next(iter(_counts_by(items, "library").values()), ItemCounts())


def cluster_sizes(library: Library) -> list[tuple[int, int]]:
    """The id and size of each cluster that has anything to show, the largest first."""
    clustered = shown(library).exclude(cluster=None)
    return list(clustered.values_list("cluster").annotate(size=Count("pk")).order_by("-size", "cluster"))


def tiles(library: Library, sizes: Iterable[tuple[int, int]]) -> list[Tile]:
    size_of = dict(sizes)
    cover_first = Case(When(cluster__cover=F("pk"), then=0), default=1)
    members = shown(library).filter(cluster__in=size_of).select_related("cluster")
    samples = _firsts(members, "cluster_id", [cover_first, F("pk")], TILE_PICTURES)
    held = _counts_by(members, "cluster")
    return [
        Tile(cluster, size, held[pk], samples[pk])
        for pk, size in size_of.items()
        if (cluster := _cluster_of(samples[pk]))
    ]


def library_cards(libraries: QuerySet[Library]) -> list[LibraryCard]:
    items = Item.objects.shown().filter(library__in=libraries).select_related("library").defer("imported")
    samples = _firsts(items, "library_id", [F("pk").desc()], STRIP_PICTURES)
    held = _counts_by(items, "library")
    return [LibraryCard(library, held[library.pk], samples[library.pk]) for library in libraries]


def _counts_by(items: QuerySet[Item], group: str) -> dict[int, ItemCounts]:
    images, pages = (Count("pk", filter=Q(kind=kind)) for kind in (Item.Kind.IMAGE, Item.Kind.PAGE))
    rows = items.order_by().values_list(group).annotate(images=images, pages=pages)
    return defaultdict(ItemCounts, {pk: ItemCounts(*counts) for pk, *counts in rows})


def _cluster_of(members: list[Item]) -> Cluster | None:
    return members[0].cluster if members else None


def _firsts(items: QuerySet[Item], group: str, order: list, count: int) -> dict[int, list[Item]]:
    """The first few items of each group, in one query."""
    ranked = items.annotate(place=Window(RowNumber(), partition_by=group, order_by=order))
    groups: dict[int, list[Item]] = defaultdict(list)
    for item in ranked.filter(place__lte=count).order_by("place"):
        groups[getattr(item, group)].append(item)
    return groups
