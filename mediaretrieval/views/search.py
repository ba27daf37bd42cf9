"""The list of libraries, and a library's search page."""

from typing import Any
from urllib.parse import urlsplit

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import push_url

from kxsite.access import public
from kxsite.collections.builds import NotReadyError
from kxsite.engine.formats.images import PhotoError
from mediaretrieval.forms import SearchForm
from mediaretrieval.models import Item, Library
from mediaretrieval.services import browse
from mediaretrieval.services.builds import open_library, what_is_missing
from mediaretrieval.services.search import MAX_RESULTS, Found, search_library

PAGE = 60
CHOICES = "limit", "looser", "as_typed"


@public
@require_safe
@vary_on_headers("HX-Request")
def library_list(request: HttpRequest) -> HttpResponse:
    template = "libraries/list.html" if "HX-Request" in request.headers else "libraries/index.html"
    return render(request, template, {"cards": browse.library_cards(Library.objects.visible_to(request.user))})


@public
@csrf_exempt  # a search changes nothing; it is a POST only so that it can carry a photo
@require_http_methods(["GET", "HEAD", "POST"])
@vary_on_headers("HX-Target")
def search(request: HttpRequest, slug: str) -> HttpResponse:
    library = open_library(request, slug)
    form = SearchForm(request.GET.dict() | request.POST.dict(), request.FILES)
    is_valid, asked = form.is_valid(), form.cleaned_data
    is_fragment = request.headers.get("HX-Target") == "found"
    if request.method == "POST" and is_valid and not asked["photo"] and not is_fragment:
        return redirect(_address(library, asked))
    like = get_object_or_404(browse.shown(library), pk=asked["like"]) if asked.get("like") else None
    context = {"library": library, "asked": asked, "like": like, "missing": what_is_missing(library)}
    if not is_valid:
        context["problem"] = " ".join(f"{name}: {' '.join(map(str, errors))}" for name, errors in form.errors.items())
    elif asked["q"] or asked["photo"] or like:
        context |= _found(library, asked, like)
    else:
        context |= _everything(library, asked["view"], request.GET.get("page"))
    if is_fragment:
        return push_url(render(request, "libraries/found.html", context), _address(library, asked))
    return render(request, "libraries/search.html", context)


def search_as_asked(library: Library, asked: dict[str, Any], like: Item | None) -> Found:
    photo, limit = asked["photo"].read() if asked["photo"] else None, asked["limit"] or PAGE
    return search_library(
        library, asked["q"], photo, like, limit, looser=asked["looser"], correct=not asked["as_typed"]
    )


def _address(library: Library, asked: dict[str, Any]) -> str:
    """The search as a URL, without its photo."""
    query = {name: value for name, value in asked.items() if value and name != "photo"}
    query |= {name: 1 for name, value in query.items() if value is True}
    if query.get("view") == "grid":
        del query["view"]
    return reverse("libraries:search", args=[library.slug], query=query)


def _found(library: Library, asked: dict[str, Any], like: Item | None) -> dict[str, Any]:
    limit = asked["limit"] or PAGE
    try:
        found = search_as_asked(library, asked, like)
    except (NotReadyError, PhotoError) as error:
        return {"problem": str(error)}

    def action(**changes: Any) -> str:
        """For a button that sends the form again, photo and all. A new search forgets these choices."""
        return _address(library, {name: asked[name] for name in CHOICES} | changes)

    may_grow = limit < MAX_RESULTS
    has_looser = found.looser_count and not asked["looser"] and not found.has_more and found.count < MAX_RESULTS
    return {
        "found": found,
        "groups": found.groups if asked["view"] == "clusters" else [],
        "more": found.has_more and may_grow and action(limit=min(limit + PAGE, MAX_RESULTS)),
        "looser": has_looser and action(looser=True, limit=min(found.count + PAGE, MAX_RESULTS)),
        "as_typed": action(as_typed=True),
        "within": "" if asked["photo"] else f"?{urlsplit(_address(library, asked)).query}&within=search",
    }


def _everything(library: Library, view: str, page: str | None) -> dict[str, Any]:
    if view == "clusters" and (sizes := browse.cluster_sizes(library)):
        return {"tiles": browse.tiles(library, sizes[:PAGE])}
    return {"page": Paginator(browse.newest_first(library), PAGE).get_page(page), "counts": browse.item_counts(library)}
