"""What a library shows without a search. It comes from the rows, so an unpublished item is gone from it at once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Case, Count, F, Q, QuerySet, When, Window
from django.db.models.functions import RowNumber

from mediaretrieval.models import Cluster, Item, Library

TILE_PICTURES = 3
STRIP_PICTURES = 4


@dataclass(frozen=True)
class Tile:
    cluster: Cluster
    size: int
    samples: list[Item]  # the cover first


@dataclass(frozen=True)
class Shelf:
    library: Library
    size: int
    samples: list[Item]


def shown(library: Library) -> QuerySet[Item]:
    return library.items.filter(published=True).defer("imported")


def cluster_sizes(library: Library) -> list[tuple[int, int]]:
    """The id and size of each cluster that has anything to show, the largest first."""
    clustered = shown(library).exclude(cluster=None)
    return list(clustered.values_list("cluster").annotate(size=Count("pk")).order_by("-size", "cluster"))


def tiles(library: Library, sizes: Iterable[tuple[int, int]]) -> list[Tile]:
    size_of = dict(sizes)
    cover_first = Case(When(cluster__cover=F("pk"), then=0), default=1)
    members = shown(library).filter(cluster__in=size_of).select_related("cluster")
    samples = _firsts(members, "cluster_id", [cover_first, F("pk")], TILE_PICTURES)
    return [Tile(cluster, size, samples[pk]) for pk, size in size_of.items() if (cluster := _cluster_of(samples[pk]))]


def shelves(libraries: QuerySet[Library]) -> list[Shelf]:
    items = Item.objects.filter(library__in=libraries, published=True).select_related("library").defer("imported")
    samples = _firsts(items, "library_id", [F("pk").desc()], STRIP_PICTURES)
    counted = libraries.annotate(size=Count("items", filter=Q(items__published=True))).order_by("title", "slug")
    return [Shelf(library, library.size, samples[library.pk]) for library in counted]


def _cluster_of(members: list[Item]) -> Cluster | None:
    return members[0].cluster if members else None


def _firsts(items: QuerySet[Item], group: str, order: list, count: int) -> dict[int, list[Item]]:
    """The first few items of each group, in one query."""
    ranked = items.annotate(place=Window(RowNumber(), partition_by=group, order_by=order))
    groups: dict[int, list[Item]] = defaultdict(list)
    for item in ranked.filter(place__lte=count).order_by("place"):
        groups[getattr(item, group)].append(item)
    return groups
