"""Turning a request away with its cause: as JSON to the API's callers, and as plain text to anyone else."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse


def is_api_call(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def refusal(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if is_api_call(request):
        return JsonResponse({"detail": reason}, status=status, headers=headers)
    return HttpResponse(reason, status=status, content_type="text/plain; charset=utf-8", headers=headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """In place of Django's page, which says only "Bad Request"."""
    match exception:
        case TooManyFilesSent():
            most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            return refusal(request, 413, f"Send at most {most:,} files at once, or put them in a zip.")
        case TooManyFieldsSent():
            return refusal(request, 413, f"Send at most {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields at once.")
        case RequestDataTooBig():
            most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
            return refusal(request, 413, f"Apart from its files, a request may hold {most} MiB.")
        case DisallowedHost():
            return refusal(request, 400, "KX does not answer to this address. Its operator can set KX_PUBLIC_URL.")
    return refusal(request, 400, "The request is malformed.")
