"""What every request passes through. Nothing here touches the database unless it is about to refuse or admit."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django_ratelimit.core import get_usage

from kxsite.auth import can_edit_any
from kxsite.collections.models import collection_models
from kxsite.errors import error_response

View = Callable[[HttpRequest], HttpResponse]

FRAMEABLE_POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'"
CONTENT_SECURITY_POLICY = f"{FRAMEABLE_POLICY}; frame-ancestors 'none'"

ADMISSION = "kx.admission"  # in META


class Admission(Enum):
    """The server sends a request with a large body through twice: before it reads the body, and after."""

    ASKED = auto()
    GRANTED = auto()


class Admitted(HttpResponse):
    """Tells the server to read the body."""

    status_code = 100

    def __init__(self, request: HttpRequest) -> None:
        super().__init__()
        self.is_trusted = can_edit_any(request.user)
        self.max_bytes = settings.MAX_UPLOAD_BYTES if self.is_trusted else _visitor_max_bytes(request)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    return middleware


def limit_visitors(get_response: View) -> View:
    """Holds everyone but curators and editors to KX_RATE_LIMIT and to small requests."""

    def middleware(request: HttpRequest) -> HttpResponse:
        admission = request.META.get(ADMISSION)
        refused = _refuse_if_too_large(request)
        if not refused and admission is not Admission.GRANTED:  # or it would be counted twice
            refused = _refuse_if_too_frequent(request)
        if refused and not can_edit_any(request.user):
            return refused
        if _length(request) > settings.MAX_UPLOAD_BYTES:
            return error_response(request, 413, f"Send at most {settings.MAX_UPLOAD_BYTES // 2**30} GiB at once.")
        return Admitted(request) if admission is Admission.ASKED else get_response(request)

    return middleware


def _length(request: HttpRequest) -> int:
    length = request.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else 0


def _visitor_max_bytes(request: HttpRequest) -> int:
    # Parsed JSON takes up to thirty times its size, so only a form with a photo may be large.
    may_hold_photo = request.content_type == "multipart/form-data"
    return settings.MAX_VISITOR_UPLOAD_BYTES if may_hold_photo else settings.MAX_VISITOR_TEXT_BYTES


def _refuse_if_too_large(request: HttpRequest) -> HttpResponse | None:
    if len(request.META.get("QUERY_STRING", "")) > settings.MAX_VISITOR_QUERY_BYTES:
        return error_response(
            request, 414, f"The address is longer than {settings.MAX_VISITOR_QUERY_BYTES // 2**10} KiB."
        )
    if _length(request) > (most := _visitor_max_bytes(request)):
        return error_response(request, 413, f"Sign in, or use a token, to send more than {most // 2**20} MiB.")
    return None


def _refuse_if_too_frequent(request: HttpRequest) -> HttpResponse | None:
    if settings.RATE_LIMIT is None or _unmetered().fullmatch(request.path_info):
        return None
    usage = get_usage(request, group="visitors", key="ip", rate=settings.RATE_LIMIT, increment=True)
    if not usage or not usage["should_limit"]:
        return None
    seconds = max(1, usage["time_left"])
    response = error_response(request, 429, f"Too many requests. Try again in {seconds} s.")
    response["Retry-After"] = seconds
    return response


@cache
def _unmetered() -> re.Pattern[str]:
    paths = [rf"/{kind.plural}/[\w-]+/{kind.unmetered_path}" for kind in collection_models()]
    return re.compile("|".join(["/healthz", r"/theme\.css", r"/logo\.webp", r"/\w+/[\w-]+/cover\.webp", *paths]))
