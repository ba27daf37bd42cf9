"""The fragments that the home page and an entity's page load from every library at once."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from kxsite.access import public
from kxsite.collections import search
from mediaretrieval.models import Library
from mediaretrieval.services import related
from mediaretrieval.services.federated import best_results, by_kind, example_queries

MAX_NAMES, MAX_OTHER_NAMES, MAX_NAME_LENGTH = 8, 20, 100
IMAGES_ABOUT, PAGES_ABOUT = 10, 4


@public
@require_safe
@vary_on_headers("HX-Request")
def matches(request: HttpRequest) -> HttpResponse:
    return search.show_results(
        request, Library.objects.visible_to(request.user), best_results, "libraries/findings.html"
    )


@public
@require_safe
def examples(request: HttpRequest) -> HttpResponse:
    return search.show_examples(
        request,
        Library.objects.visible_to(request.user).exclude(build=""),
        version=lambda library: f"{library.key.hex}:{library.build}:{library.revision}:{library.cluster_revision}",
        examples_of=example_queries,
    )


@public
@require_safe
def about(request: HttpRequest) -> HttpResponse:
    """What is about the thing with each `name`, and not about another thing, whose name is given as `not`."""
    names, others = ([name[:MAX_NAME_LENGTH] for name in request.GET.getlist(key)] for key in ("name", "not"))
    found = related.about(Library.objects.visible_to(request.user), names[:MAX_NAMES], others[:MAX_OTHER_NAMES])
    images, pages = by_kind(found)
    context = {"images": [result.item for result in images[:IMAGES_ABOUT]], "pages": pages[:PAGES_ABOUT]}
    return render(request, "libraries/about.html", context)
