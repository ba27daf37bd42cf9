"""One item: its page, its files, and publishing or deleting it."""

from pathlib import Path
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import get_conditional_response
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from kxsite.access import curator_required, is_curator
from kxsite.files.pictures import RENDITION_MEDIA_TYPE
from mediaretrieval import curating, searching, storage
from mediaretrieval.editing.items import set_published
from mediaretrieval.live import NotReadyError
from mediaretrieval.models import Item

ALIKE = 8


@require_safe
def item(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found = _visible_item(request, slug, pk)
    try:
        alike = searching.search(found.library, like=found, limit=ALIKE).results if found.published else []
    except NotReadyError:
        alike = []
    return render(request, "libraries/item.html", {"library": found.library, "item": found, "results": alike})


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


@curator_required  # an original may say where it was taken
@require_safe
@cache_control(private=True, no_cache=True)
def original(request: HttpRequest, slug: str, pk: int) -> HttpResponseBase:
    found = _visible_item(request, slug, pk)
    path = storage.original_path(found.library, found.digest)
    return _file(path, as_attachment=True, filename=found.name, content_type="application/octet-stream")


@curator_required
@require_POST
def change(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found = _visible_item(request, slug, pk)
    row = Item.objects.filter(pk=pk)
    match request.POST.get("action"):
        case "publish" | "unpublish" as action:
            set_published(found.library, cast(User, request.user), row, action == "publish")
            return redirect(found)
        case "delete":
            curating.delete_items(row)
            messages.success(request, f"{found.name} was deleted.")
            return redirect(found.library)
    return HttpResponseBadRequest()


def _visible_item(request: HttpRequest, slug: str, pk: int) -> Item:
    found = get_object_or_404(Item.objects.select_related("library", "cluster"), library__slug=slug, pk=pk)
    if not (found.published and found.library.is_public or is_curator(request.user)):
        raise Http404
    return found


def _file(path: Path, **options: Any) -> FileResponse:
    try:
        return FileResponse(path.open("rb"), **options)
    except FileNotFoundError as error:  # deleted since its row was read
        raise Http404 from error
