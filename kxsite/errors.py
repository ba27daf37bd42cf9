"""Error responses that name their cause, and recognising a full disk whichever library met it."""

import errno
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.core.management.base import CommandError
from django.core.signals import got_request_exception
from django.http import HttpRequest, HttpResponse, JsonResponse

from kxsite.sqlite.busy import is_busy_error

DISK_FULL = "The server's disk is full."
NOT_SAVED_DISK_FULL = f"{DISK_FULL} What you sent was not saved. Once there is room, go back and send it again."
DATABASE_BUSY = "The database is busy with other work, so this could not be finished. Try again in a moment."
MIN_ROOM_BYTES = 256 * 1024
RETRY_SECONDS = 3
POSTGRES_DISK_FULL = "53100"


def is_api_call(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def error_response(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": str(RETRY_SECONDS)}}.get(status, {})
    if is_api_call(request):
        return JsonResponse({"detail": reason}, status=status, headers=headers)
    return HttpResponse(reason, status=status, content_type="text/plain; charset=utf-8", headers=headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """In place of Django's page, which says only "Bad Request"."""
    match exception:
        case TooManyFilesSent():
            most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            return error_response(request, 413, f"Send at most {most:,} files at once, or put them in a zip.")
        case TooManyFieldsSent():
            return error_response(
                request, 413, f"Send at most {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields at once."
            )
        case RequestDataTooBig():
            most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
            return error_response(request, 413, f"Apart from its files, a request may hold {most} MiB.")
        case DisallowedHost():
            return error_response(
                request, 400, "KX does not answer to this address. Its operator can set KX_PUBLIC_URL."
            )
    return error_response(request, 400, "The request is malformed.")


def is_disk_full() -> bool:
    return shutil.disk_usage(settings.DATA_DIR).free < MIN_ROOM_BYTES


def is_disk_full_error(error: BaseException | None) -> bool:
    """Whether this error, or one that led to it, came of a write that found no room."""
    if error is None:
        return False
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    if isinstance(error, sqlite3.OperationalError):
        # SQLite reports no room for its journal or its shared memory as a plain failure to write or open.
        name = getattr(error, "sqlite_errorname", "")
        return name == "SQLITE_FULL" or (name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")) and is_disk_full())
    return getattr(error, "sqlstate", "") == POSTGRES_DISK_FULL or is_disk_full_error(
        error.__cause__ or error.__context__
    )


@contextmanager
def reporting_full_disk() -> Iterator[None]:
    """For a command: a full disk ends it with a message in place of a traceback."""
    try:
        yield
    except Exception as error:
        if is_disk_full_error(error):
            raise CommandError(f"{DISK_FULL} Make room, then run the command again.") from error
        raise


def explain_failures(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware that answers a full disk or a busy database with its cause, in place of a 500.

    `process_exception` would miss an upload, which is spooled while its CSRF token is checked.
    """
    got_request_exception.connect(_note_cause)

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        return error_response(request, *cause) if (cause := request.META.get("kx.failure")) else response

    return middleware


def _note_cause(request: HttpRequest, **_: Any) -> None:
    if is_disk_full_error(sys.exception()):
        request.META["kx.failure"] = 507, NOT_SAVED_DISK_FULL
    elif is_busy_error(sys.exception()):
        request.META["kx.failure"] = 503, DATABASE_BUSY
