"""Downloads of a library's annotations."""

from django.conf import settings
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from kxsite.access import curator_required
from kxsite.downloads import MEDIA_TYPES, download
from mediaretrieval.exporting import export
from mediaretrieval.models import Library


@curator_required
@require_safe
def library(request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
    if extension not in MEDIA_TYPES:
        raise Http404
    origin = settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"
    return download(export(get_object_or_404(Library, slug=slug), extension, origin), slug, extension)
