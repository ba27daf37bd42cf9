"""The pages' part: downloading an export, and taking one on whichever form it is sent."""

import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from kxsite.access import curator_required
from kxsite.backup import BackupError
from kxsite.collections.first_upload import start_collection
from kxsite.collections.models import Collection
from kxsite.collections.moving import jobs, places
from kxsite.collections.moving.arrivals import is_arriving
from kxsite.collections.moving.format import is_export, read_label
from kxsite.jobs.models import Job
from kxsite.jobs.views import panel_url

View = Callable[..., HttpResponse]


def export_context(collection: Collection) -> dict[str, Any]:
    if Job.objects.active().filter(kind=jobs.EXPORT, subject=collection.job_subject).exists():
        return {"is_running": True}
    try:
        status = places.export_path(collection.key).stat()
    except FileNotFoundError:
        return {}
    url = reverse(f"download_{collection._meta.model_name}", args=[collection.slug])
    return {"url": url, "size": status.st_size, "made_at": datetime.fromtimestamp(status.st_mtime, UTC)}


@require_safe
@never_cache
def download(request: HttpRequest, slug: str, model: type[Collection]) -> HttpResponseBase:
    collection = get_object_or_404(model, slug=slug)
    try:
        return FileResponse(places.export_path(collection.key).open("rb"), as_attachment=True, filename=f"{slug}.zip")
    except FileNotFoundError:
        messages.info(request, "A zip is kept for a day. Export again to get a new one.")
        return redirect(collection.manage_url)


@curator_required
def upload(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "collections/import.html")
    if len(files := _files(request)) != 1:
        return _refuse(request, "Choose one exported zip, and no other file.")
    try:
        label = read_label(files[0])
    except BackupError as error:
        return _refuse(request, f"{files[0].name} cannot be imported. {error}")
    title = request.POST.get("title", "").replace("\0", "").strip()[:200]
    # It is stored before there is a collection, which a kill meanwhile would leave empty.
    with places.new_stage() as stage:
        files[0].seek(0)
        with (stored := stage / "upload.zip").open("wb") as copy:
            shutil.copyfileobj(files[0], copy)

        def take(collection: Collection) -> HttpResponse:
            places.made("uploads")
            stored.rename(places.upload_path(collection.key))
            collection.title = title or label.title
            with transaction.atomic():
                collection.row.update(title=collection.title)
                jobs.queue_import(collection, **{"title": title} if title else {})
            return redirect(collection.manage_url)

        return start_collection(request, label.model, title or label.slug, "imported", take)


def takes_exports(view: View) -> View:
    """For a form that starts a collection. An export starts its own, of whichever kind that is."""

    @wraps(view)
    def taking(request: HttpRequest) -> Any:
        return upload(request) if any(map(is_export, _files(request))) else view(_rewound(request))

    return taking


def adds_to(model: type[Collection]) -> Callable[[View], View]:
    """For a page that adds files to a collection. It takes no export, and waits while the collection is imported."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str) -> HttpResponse:
            if "awaited" in request.GET and "HX-Request" in request.headers:
                return HttpResponseClientRefresh()
            collection = get_object_or_404(model, slug=slug)
            if is_arriving(collection):
                return _arriving(request, collection) or view(request, slug)
            if export := next(filter(is_export, _files(request)), None):
                return _refuse(
                    request,
                    f"Nothing was added to {collection}, because {export.name} is a whole collection. "
                    "You can import it here as a new one.",
                )
            return view(_rewound(request), slug)

        return guarded

    return decorate


def _arriving(request: HttpRequest, collection: Collection) -> HttpResponse | None:
    panel = panel_url(collection.job_subject)
    if not is_arriving(collection):  # a job that ended just now is not one that the panel will announce
        return None
    change = reverse(f"{collection.plural}:change", args=[collection.slug])
    return render(request, "collections/arriving.html", {"collection": collection, "panel": panel, "change": change})


def _files(request: HttpRequest) -> list[Any]:
    return [file for _, files in request.FILES.lists() for file in files]


def _rewound(request: HttpRequest) -> HttpRequest:
    for file in _files(request):
        file.seek(0)
    return request


def _refuse(request: HttpRequest, reason: str) -> HttpResponse:
    return render(request, "collections/import.html", {"refusal": reason})
