"""A page's blocks, each with a button that flips it."""

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from mediaretrieval.admin.base import CurationAdmin, announce, curator
from mediaretrieval.blocks import blocks_of
from mediaretrieval.editing.blocks import set_kept
from mediaretrieval.models import Item

BLOCKS_A_PAGE = 200


def blocks_page(model_admin: CurationAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    if not model_admin.has_change_permission(request):
        raise PermissionDenied
    item = get_object_or_404(Item.objects.select_related("library"), pk=pk, kind=Item.Kind.PAGE)
    if request.method == "POST":
        key = request.POST.get("keep") or request.POST.get("drop", "")
        edit = set_kept(item, curator(request), key, kept="keep" in request.POST)
        announce(request, edit)
        return HttpResponseRedirect(request.get_full_path() + (f"#block-{key}" if edit else ""))
    context = {
        **model_admin.admin_site.each_context(request),
        "opts": model_admin.opts,
        "title": f"Blocks of {item.caption}",
        "item": item,
        "page": Paginator(blocks_of(item), BLOCKS_A_PAGE).get_page(request.GET.get("page")),
    }
    return TemplateResponse(request, "admin/mediaretrieval/item/blocks.html", context)
