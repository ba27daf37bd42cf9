"""The curator's list of photos that KX takes for copies of each other."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from mediaretrieval.models import Library
from mediaretrieval.services import copies

PAIRS_PER_PAGE = 20


@require_safe
def all_pairs(request: HttpRequest, slug: str) -> HttpResponse:
    library = get_object_or_404(Library, slug=slug)
    rows = copies.pairs_in(library).select_related("item__library", "larger__library").order_by("larger", "item")
    page = Paginator(rows, PAIRS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "libraries/copies.html", {"library": library, "page": page})


@require_POST
def decide(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """Of the item and the larger photo that the form names."""
    library, larger = get_object_or_404(Library, slug=slug), request.POST.get("larger")
    pairs = {str(pair.larger_id): pair for pair in copies.pairs_in(library).filter(item=pk)}
    if larger not in pairs:
        raise Http404
    copies.set_different(library, pairs[larger], request.POST.get("verdict") == "different")
    query = {"page": request.POST.get("page", "1")}
    return redirect(reverse("libraries:copies", args=[slug], query=query, fragment=f"pair-{pairs[larger].pk}"))
