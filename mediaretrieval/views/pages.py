"""Web pages: adding them, those without content, and one page's blocks."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kxsite.access import curator_required
from kxsite.collections.first_upload import start_collection
from kxsite.collections.moving.views import adds_to, takes_exports
from kxsite.forms import bound_if_posted
from kxsite.text import counted
from mediaretrieval import jobs
from mediaretrieval.forms import MorePagesForm, NewPagesForm, PagesForm
from mediaretrieval.models import Item, Library
from mediaretrieval.services import libraries, uploads
from mediaretrieval.services.pages import MAX_PAGE_BYTES, PageError, replace_copy

PAGES_LISTED = 50


@curator_required
@takes_exports
def start_library(request: HttpRequest) -> HttpResponse:
    form = bound_if_posted(NewPagesForm, request)
    if not form.is_valid():
        return render(request, "libraries/add_pages.html", {"form": form})
    return start_collection(request, Library, form.library_title(), "pages", lambda new: _take(new, form))


@adds_to(Library)
def add(request: HttpRequest, slug: str) -> HttpResponse:
    library = get_object_or_404(Library, slug=slug)
    form = bound_if_posted(MorePagesForm, request)
    if not form.is_valid():
        return render(request, "libraries/add_pages.html", {"library": library, "form": form})
    return _take(library, form)


def without_content(request: HttpRequest, slug: str) -> HttpResponse:
    library = get_object_or_404(Library, slug=slug)
    if request.method == "POST":
        count = libraries.fetch_again(library, library.items.exclude(status=Item.Status.DUPLICATE))
        messages.success(request, f"{counted(count, 'page')} will be fetched again.")
        return redirect("libraries:manage", slug)
    page = Paginator(library.items.without_content(), PAGES_LISTED).get_page(request.GET.get("page"))
    return render(request, "libraries/without_content.html", {"library": library, "page": page})


@require_POST
def retry(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    page = _page(slug, pk)
    libraries.fetch_again(page.library, Item.objects.filter(pk=pk))
    return redirect(page)


@require_POST
def replace(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    page = _page(slug, pk)
    if (file := request.FILES.get("copy")) is None:
        messages.error(request, "Choose the saved page first.")
        return redirect(page)
    try:
        replace_copy(page, file.name or "", file.read(MAX_PAGE_BYTES + 1))
    except PageError as error:
        messages.error(request, f"{file.name} was not taken: {str(error).rstrip('.')}.")
    else:
        messages.success(request, f"The page now has the content of {file.name}.")
    return redirect(page)


def _page(slug: str, pk: int) -> Item:
    return get_object_or_404(Item.objects.select_related("library"), library__slug=slug, pk=pk, kind=Item.Kind.PAGE)


def _take(library: Library, form: PagesForm) -> HttpResponse:
    addresses, publish = form.cleaned_data["addresses"], not form.cleaned_data.get("hold_back")
    jobs.IMPORT.enqueue(uploads.receive_pages(library, form.sent(), addresses, form.for_all(), publish))
    return redirect(library.manage_url)
