"""The curator's pages: upload, export, and a library's jobs, reports and settings."""

from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from kxsite.access import curator_required
from kxsite.collections.exports import MEDIA_TYPES, download
from kxsite.collections.first_upload import start_collection
from kxsite.collections.moving.views import adds_to, takes_exports
from kxsite.collections.views import (
    change_collection,
    manage_context,
    notes_page,
)
from kxsite.forms import bound_if_posted
from kxsite.web.addresses import absolute_url
from mediaretrieval import jobs
from mediaretrieval.forms import ImagesForm, MoreImagesForm, NewLibraryForm
from mediaretrieval.models import Library, Upload
from mediaretrieval.services import browse, copies, libraries, uploads
from mediaretrieval.services.builds import what_is_missing
from mediaretrieval.services.exports import export_library

CLUSTERS_SHOWN = 8
UPLOADS_PER_PAGE = 10


@curator_required
@takes_exports
def upload(request: HttpRequest) -> HttpResponse:
    form = bound_if_posted(NewLibraryForm, request)
    if not form.is_valid():
        return render(request, "libraries/upload.html", {"form": form})
    return start_collection(request, Library, form.library_title(), "images", lambda new: _take_files(new, form))


@adds_to(Library)
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    library = get_object_or_404(Library, slug=slug)
    form = bound_if_posted(MoreImagesForm, request)
    if form.is_valid():
        return _take_files(library, form)
    context = manage_context(request, library)
    sizes = browse.cluster_sizes(library)
    counts = {
        "shown": browse.item_counts(library),
        "hidden": library.items.filter(published=False).count(),
        "copies": copies.pairs_in(library).values("item").distinct().count(),
        "clusters": len(sizes),
        "without_content": library.items.without_content().count(),
    }
    context |= {
        "form": form,
        "counts": counts,
        "tiles": browse.tiles(library, sizes[:CLUSTERS_SHOWN]),
        "missing": what_is_missing(library),
        "can_encode": settings.PRETRAINED and library.encoder_failure,
        "uploads": Paginator(library.uploads.defer("files", "addresses"), UPLOADS_PER_PAGE).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "libraries/manage.html", context)


@require_POST
def change(request: HttpRequest, slug: str) -> HttpResponse:
    library = get_object_or_404(Library, slug=slug)
    match request.POST.get("action"):
        case "recluster":
            libraries.recluster(library)
        case "encode":
            jobs.EMBED.enqueue(library)
        case _:
            return change_collection(request, library)
    return redirect(library.manage_url)


def report(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found = get_object_or_404(Upload.objects.select_related("library"), library__slug=slug, pk=pk)
    if request.method == "POST":
        uploads.discard(found)
        return redirect("libraries:manage", slug)
    notes = notes_page(request, found.report)
    return render(request, "libraries/report.html", {"library": found.library, "upload": found, "notes": notes})


@require_safe
def export(request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
    if extension not in MEDIA_TYPES:
        raise Http404
    origin = absolute_url(request)
    return download(export_library(get_object_or_404(Library, slug=slug), extension, origin), slug, extension)


def _take_files(library: Library, form: ImagesForm) -> HttpResponse:
    publish = not form.cleaned_data.get("hold_back")
    jobs.IMPORT.enqueue(uploads.receive(library, form.sent(), form.for_all(), publish))
    return redirect(library.manage_url)
