"""The check that every page passes before its view runs.

A view that declares nothing is for curators and, if its address names a collection, for that collection's editors. The
admin site and the API apply the same rule in `collections/admin_site.py` and `tokens/auth.py`.
"""

from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from kxsite.auth import can_edit_any, is_curator
from kxsite.collections.models import collection_models

V = TypeVar("V", bound=Callable[..., Any])
Rule = Callable[[HttpRequest], bool]

SELF_GUARDING = ("admin", "api")  # namespaces


def public(view: V) -> V:
    """Anyone may call the view, which itself keeps back what is private."""
    return _declare(view, lambda request: True)


def for_any_editor(view: V) -> V:
    """For a view across collections, which itself keeps an editor to their own."""
    return _declare(view, edits_any_collection)


def curator_required(view: V) -> V:
    """Not even the editors of the collection may call it."""
    return _declare(view, lambda request: is_curator(request.user))


def edits_any_collection(request: HttpRequest) -> bool:
    return can_edit_any(request.user)


def edits_named_collection(request: HttpRequest) -> bool:
    if is_curator(request.user):
        return True
    if not (request.user.is_authenticated and (match := request.resolver_match) and "slug" in match.kwargs):
        return False
    kinds = (kind for kind in collection_models() if match.route.removeprefix("api/").startswith(f"{kind.plural}/"))
    return any(kind.objects.editable_by(request.user).filter(slug=match.kwargs["slug"]).exists() for kind in kinds)


class AccessMiddleware(MiddlewareMixin):
    """Sends a visitor to sign in, and answers 403 to an account. Neither learns whether the collection exists."""

    def process_view(self, request: HttpRequest, view: Any, *route: Any) -> HttpResponseBase | None:
        if request.resolver_match and request.resolver_match.namespace in SELF_GUARDING:
            return None
        if getattr(view, "access_rule", edits_named_collection)(request):
            return None
        if getattr(request, "is_embedded", False):  # nobody signs in inside a frame
            raise Http404
        if request.user.is_authenticated:
            raise PermissionDenied
        return _send_to_sign_in(request)


def _declare(view: V, rule: Rule) -> V:
    vars(view)["access_rule"] = rule  # `functools.wraps` hands it on to any decorator around this one
    return view


def _send_to_sign_in(request: HttpRequest) -> HttpResponseBase:
    if "HX-Request" not in request.headers:
        return redirect_to_login(request.get_full_path())
    # htmx would follow a plain redirect and swap the whole sign-in page into a fragment's place.
    page = urlsplit(request.headers.get("HX-Current-URL", "")).path or "/"
    return HttpResponseClientRedirect(redirect_to_login(page).url)
