"""The JSON API for libraries."""

from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, UploadedFile

from kxsite.collections.api import Offset
from kxsite.engine.text.query import MAX_QUERY_LENGTH
from mediaretrieval.api.schemas import (
    ClusterOut,
    ImageSearchOut,
    ImagesOut,
    ItemSearchIn,
    LibraryOut,
    PageSearchOut,
    PagesOut,
)
from mediaretrieval.models import Item, Library
from mediaretrieval.services import browse, search
from mediaretrieval.services.builds import open_library, what_is_missing

router = Router(tags=["libraries"], auth=None)

Limit = Annotated[int, Query(ge=0, le=search.MAX_RESULTS)]


@router.get("", response=list[LibraryOut])
def list_libraries(request: HttpRequest) -> list[dict[str, Any]]:
    return [
        vars(card.library) | vars(card.counts)
        for card in browse.library_cards(Library.objects.visible_to(request.user))
    ]


@router.get("/{slug}/images", response=ImagesOut)
def list_images(
    request: HttpRequest, slug: str, limit: Limit = 100, offset: Offset = 0, cluster: int | None = None
) -> dict[str, Any]:
    """The published images, in the order that they were added."""
    return _listed(open_library(request, slug), Item.Kind.IMAGE, cluster, slice(offset, offset + limit))


@router.get("/{slug}/pages", response=PagesOut)
def list_pages(
    request: HttpRequest, slug: str, limit: Limit = 100, offset: Offset = 0, cluster: int | None = None
) -> dict[str, Any]:
    """The published pages that have content, in the order that they were added."""
    return _listed(open_library(request, slug), Item.Kind.PAGE, cluster, slice(offset, offset + limit))


@router.get("/{slug}/clusters", response=list[ClusterOut])
def list_clusters(request: HttpRequest, slug: str, limit: Limit = 100, offset: Offset = 0) -> list[dict[str, Any]]:
    """The clusters, the largest first."""
    library = open_library(request, slug)
    tiles = browse.tiles(library, browse.cluster_sizes(library)[offset : offset + limit])
    return [{"id": tile.cluster.pk, "name": tile.cluster.name, "size": tile.size} for tile in tiles]


@router.get("/{slug}/images/search", response=ImageSearchOut)
def search_by_words(
    request: HttpRequest,
    slug: str,
    asked: Query[ItemSearchIn],
    like: int | None = None,
) -> dict[str, Any]:
    """Rank the images by words, by their similarity to the image whose id is `like`, or by both."""
    library = open_library(request, slug)
    return _search(library, Item.Kind.IMAGE, asked, None, like)


@router.post("/{slug}/images/search", response=ImageSearchOut)
def search_by_photo(
    request: HttpRequest,
    slug: str,
    photo: File[UploadedFile],
    asked: Query[ItemSearchIn],
    description: Annotated[str, Form(max_length=MAX_QUERY_LENGTH)] = "",
) -> dict[str, Any]:
    """Rank the images by a photo, which is not kept. Words about it go in `q` or in the form's `description`."""
    asked.q = description or asked.q
    return _search(open_library(request, slug), Item.Kind.IMAGE, asked, photo.read(), None)


@router.get("/{slug}/pages/search", response=PageSearchOut)
def search_pages(
    request: HttpRequest,
    slug: str,
    asked: Query[ItemSearchIn],
    like: int | None = None,
) -> dict[str, Any]:
    """Rank the pages by words, by their similarity to the item whose id is `like`, or by both."""
    return _search(open_library(request, slug), Item.Kind.PAGE, asked, None, like)


def _listed(library: Library, kind: Item.Kind, cluster: int | None, part: slice) -> dict[str, Any]:
    items = browse.listing(library, kind, None if cluster is None else max(cluster, 0))  # no cluster has the id 0
    return {"count": len(items), "items": [_fields(item) for item in items[part]]}


def _search(
    library: Library, kind: Item.Kind, asked: ItemSearchIn, photo: bytes | None, like: int | None
) -> dict[str, Any]:
    example = None if like is None else get_object_or_404(browse.shown(library), pk=like)
    found = search.search_library(
        library, asked.q, photo, example, asked.limit, kind, looser=asked.looser, correct=not asked.as_typed
    )
    return {
        "results": [_fields(each.item) | vars(each) | {"likely": each.is_likely} for each in found.results],
        "count": found.count,
        "looser_count": found.looser_count,
        "corrections": dict(found.corrections),
        "note": found.note,
        "clusters": [
            {"id": group.cluster.pk, "name": group.cluster.name, "size": len(group.results)}
            for group in found.groups
            if group.cluster
        ],
        "missing": what_is_missing(library),
    }


def _fields(item: Item) -> dict[str, Any]:
    return vars(item) | {"cluster": item.cluster_id, "thumbnail": item.thumbnail_url}
