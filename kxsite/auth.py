"""Who may curate, and what the admin lets them do."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django_htmx.http import HttpResponseClientRedirect

ACCOUNTS_APP = "auth"


class CuratorBackend(ModelBackend):
    """Grants curators every permission but those over accounts, which are checked as Django always checks them."""

    def has_perm(self, user_obj: Any, perm: str, obj: Any = None) -> bool:
        return _curates(user_obj, perm.partition(".")[0]) or super().has_perm(user_obj, perm, obj)

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        return _curates(user_obj, app_label) or super().has_module_perms(user_obj, app_label)


def is_curator(user: AbstractBaseUser | AnonymousUser) -> bool:
    return user.is_active and getattr(user, "is_staff", False)


def curator_required(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Sends a visitor to sign in, and answers 403 to a signed-in user who is no curator."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if is_curator(request.user):
            return view(request, *args, **kwargs)
        if request.user.is_authenticated:
            raise PermissionDenied
        return _send_to_sign_in(request)

    return guarded


def _send_to_sign_in(request: HttpRequest) -> HttpResponseBase:
    if "HX-Request" not in request.headers:
        return redirect_to_login(request.get_full_path())
    # htmx would follow a plain redirect and swap the whole sign-in page into a fragment's place.
    page = urlsplit(request.headers.get("HX-Current-URL", "")).path or "/"
    return HttpResponseClientRedirect(redirect_to_login(page).url)


def _curates(user: Any, app_label: str) -> bool:
    return is_curator(user) and app_label != ACCOUNTS_APP
