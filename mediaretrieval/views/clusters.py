"""Browsing a library by its clusters."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from kxsite.access import public
from mediaretrieval.engine.catalogue import Choice
from mediaretrieval.engine.placements import NO_CLUSTER
from mediaretrieval.models import Cluster, Library
from mediaretrieval.services import browse
from mediaretrieval.services.builds import open_library, what_is_missing
from mediaretrieval.services.catalogue import CLUSTER
from mediaretrieval.views.browse_state import BrowseState

CLUSTERS_PER_PAGE = 60
ITEMS_PER_PAGE = 120


@public
@require_safe
def all_clusters(request: HttpRequest, slug: str) -> HttpResponse:
    library = open_library(request, slug)
    page = Paginator(browse.cluster_sizes(library), CLUSTERS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "library": library,
        "page": page,
        "tiles": browse.tiles(library, page),
        "loose": browse.item_counts(library, NO_CLUSTER),
        "missing": what_is_missing(library),
    }
    return render(request, "libraries/clusters.html", context)


@public
@require_safe
def cluster(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    library = open_library(request, slug)
    found = get_object_or_404(library.clusters, pk=pk)
    if found.merged_into_id:
        return redirect("libraries:cluster", slug, found.merged_into_id)
    if not browse.listing(library, cluster=pk):
        raise Http404  # even its name may tell of unpublished items
    return _members(request, library, found)


@public
@require_safe
def unclustered(request: HttpRequest, slug: str) -> HttpResponse:
    return _members(request, open_library(request, slug), None)


def _members(request: HttpRequest, library: Library, cluster: Cluster | None) -> HttpResponse:
    pk = cluster.pk if cluster else NO_CLUSTER
    context = {
        "library": library,
        "cluster": cluster,
        "heading": cluster or "In no cluster",
        "counts": browse.item_counts(library, pk),
        "within": BrowseState(Choice({CLUSTER: [str(cluster.pk)]}), "added").query(within="list") if cluster else "",
        "page": Paginator(browse.listing(library, cluster=pk), ITEMS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "libraries/cluster.html", context)
