"""What every request passes through. Nothing here touches the database unless it is about to refuse."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django_ratelimit.core import get_usage

from kxsite.access import is_curator

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    return middleware


def limit_visitors(get_response: View) -> View:
    """Holds everyone but curators to KX_RATE_LIMIT and to small uploads."""

    def middleware(request: HttpRequest) -> HttpResponse:
        refusal = _refuse_if_too_large(request) or _refuse_if_too_frequent(request)
        return refusal if refusal and not is_curator(request.user) else get_response(request)

    return middleware


def _refuse_if_too_large(request: HttpRequest) -> HttpResponse | None:
    length = request.headers.get("Content-Length", "")
    if not length.isdecimal() or int(length) <= settings.MAX_VISITOR_UPLOAD_BYTES:
        return None
    return _refusal(request, 413, f"Sign in to send more than {settings.MAX_VISITOR_UPLOAD_BYTES // 1024**2} MB.")


def _refuse_if_too_frequent(request: HttpRequest) -> HttpResponse | None:
    # One page of a library asks for a hundred thumbnails, each hardly dearer than a static file.
    if settings.RATE_LIMIT is None or request.path == "/healthz" or request.path.endswith(".webp"):
        return None
    usage = get_usage(request, group="visitors", key="ip", rate=settings.RATE_LIMIT, increment=True)
    if not usage["should_limit"]:
        return None
    seconds = max(1, usage["time_left"])
    response = _refusal(request, 429, f"Too many requests. Try again in {seconds} s.")
    response["Retry-After"] = seconds
    return response


def _refusal(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=status)
    return HttpResponse(reason, status=status, content_type="text/plain; charset=utf-8")
