"""One item: its page, its files, and publishing or deleting it."""

from pathlib import Path
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import get_conditional_response
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from kxsite.access import public
from kxsite.auth import can_edit
from kxsite.collections.builds import NotReadyError
from kxsite.engine.formats.images import RENDITION_MEDIA_TYPE
from mediaretrieval.models import Item
from mediaretrieval.services import copies, deletion, search, storage
from mediaretrieval.services.blocks import blocks_of
from mediaretrieval.services.edits.items import set_published
from mediaretrieval.services.pages import why_held
from mediaretrieval.views.viewer import place_of

ALIKE = 8
BLOCKS_PER_PAGE = 500


@public
@require_safe
def item(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found = _visible_item(request, slug, pk)
    is_shown = _is_shown(found)
    try:
        alike = search.search_library(found.library, like=found, limit=ALIKE).results if is_shown else []
    except NotReadyError:
        alike = []
    context = {"library": found.library, "item": found, "is_shown": is_shown, "results": alike}
    context["place"] = place_of(found, request.GET)
    if found.is_page:
        return render(request, "libraries/page.html", context | _text_of(found, request))
    context["larger"] = copies.shown_instead(found)
    return render(request, "libraries/item.html", context)


@public
@require_safe
@cache_control(private=True, no_cache=True)  # a cache must ask each time, as the item may have been unpublished
def rendition(request: HttpRequest, slug: str, pk: int, size: str) -> HttpResponseBase:
    found = _visible_item(request, slug, pk)
    if size not in storage.RENDITIONS:
        raise Http404
    etag = f'"{found.digest[:32]}"'
    path = storage.rendition_path(found.library, found.digest, size)
    unchanged = get_conditional_response(request, etag=etag)
    return unchanged or _file(path, content_type=RENDITION_MEDIA_TYPE, headers={"ETag": etag})


@require_safe
@cache_control(private=True, no_cache=True)
def original(request: HttpRequest, slug: str, pk: int) -> HttpResponseBase:
    """Not for visitors, as it may say where it was taken."""
    found = _visible_item(request, slug, pk)
    if not found.digest:
        raise Http404
    path = storage.original_path(found.library, found.digest)
    name = " ".join(found.name.split())  # Django lets a final line break through, and then refuses its own header
    return _file(path, as_attachment=True, filename=name, content_type="application/octet-stream")


@require_POST
def change(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found = _visible_item(request, slug, pk)
    row = Item.objects.filter(pk=pk)
    match request.POST.get("action"):
        case "publish" | "unpublish" as action:
            set_published(found.library, cast(User, request.user), row, action == "publish")
            return redirect(found)
        case "delete":
            deletion.delete_items(row)
            messages.success(request, f"{found.name} was deleted.")
            return redirect(found.library)
    return HttpResponseBadRequest()


def _visible_item(request: HttpRequest, slug: str, pk: int) -> Item:
    found = get_object_or_404(Item.objects.select_related("library", "cluster"), library__slug=slug, pk=pk)
    if not (can_edit(request.user, found.library) or found.library.is_public and _is_shown(found)):
        raise Http404
    return found


def _is_shown(item: Item) -> bool:
    return Item.objects.shown().filter(pk=item.pk).exists() if item.is_page else item.published


def _text_of(page: Item, request: HttpRequest) -> dict[str, Any]:
    blocks = blocks_of(page)
    content = [block for block in blocks if block.kept and block.kind != "title"]
    # Dropped blocks may tell who saved the page: "Signed in as …".
    with_dropped = can_edit(request.user, page.library) and (request.GET.get("blocks") == "all" or not content)
    return {
        "has_content": not Item.objects.without_content().filter(pk=page.pk).exists(),
        "page": Paginator(blocks if with_dropped else content, BLOCKS_PER_PAGE).get_page(request.GET.get("page")),
        "with_dropped": with_dropped,
        "why_held": why_held(page),
        "kept": len(content),
        "dropped": sum(not block.kept for block in blocks),
    }


def _file(path: Path, **options: Any) -> FileResponse:
    try:
        return FileResponse(path.open("rb"), **options)
    except FileNotFoundError as error:  # deleted since its row was read
        raise Http404 from error
