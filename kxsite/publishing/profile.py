"""The site's name, logo, colour and introduction, which every page needs."""

import io
from typing import Any

from django.core.cache import cache
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.utils.functional import SimpleLazyObject
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from kxsite.access import public
from kxsite.models import SiteProfile

CACHE_KEY = "site-profile"
CACHE_SECONDS = 60  # how long a process that shares no cache with the one that saved it may lag
BROWSER_CACHE_SECONDS = 7 * 24 * 3600  # pages put the time of saving in these addresses


def stored() -> SiteProfile:
    return SiteProfile.objects.first() or SiteProfile(pk=SiteProfile.ID)


def current() -> SiteProfile:
    return cache.get_or_set(CACHE_KEY, stored, CACHE_SECONDS)  # type: ignore[return-value]


def forget() -> None:
    cache.delete(CACHE_KEY)


def context(request: HttpRequest) -> dict[str, Any]:
    return {"profile": SimpleLazyObject(current)}


@public
@require_safe
@cache_control(public=True, max_age=BROWSER_CACHE_SECONDS)
def theme(request: HttpRequest) -> HttpResponse:
    """A style sheet of its own, since the content security policy allows no inline style."""
    from kxsite.publishing.palette import palette  # most sites never need the colour library

    rules = (f"--{name}: light-dark({light}, {dark});" for name, (light, dark) in palette(current().colour).items())
    return HttpResponse(f":root {{ {' '.join(rules)} }}\n", content_type="text/css")


@public
@require_safe
@cache_control(public=True, max_age=BROWSER_CACHE_SECONDS)
def logo(request: HttpRequest) -> FileResponse:
    if not (picture := current().logo):
        raise Http404
    return FileResponse(io.BytesIO(picture), content_type="image/webp")
