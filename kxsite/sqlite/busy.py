"""SQLite has one write lock. A request gives up on it after a while, but a job or a command waits."""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError, connection

PAUSE_SECONDS = 0.1

logger = logging.getLogger(__name__)


def is_busy_error(error: BaseException | None) -> bool:
    return _error_name(error).startswith("SQLITE_BUSY")


@contextmanager
def waiting_while_busy() -> Iterator[None]:
    """For this thread's statements. A longer timeout would do, but Ctrl-C cannot interrupt SQLite's own wait."""
    with connection.execute_wrapper(_repeat_while_busy):
        yield


def _repeat_while_busy(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    """Only a BEGIN, or a write outside a transaction, can find the lock taken, and it has then changed nothing."""
    params, has_warned = list(params) if many else params, False
    while True:
        try:
            return execute(sql, params, many, context)
        except OperationalError as error:
            # This one is for a write amid an unfinished read of older rows, which no waiting mends.
            if not is_busy_error(error) or _error_name(error) == "SQLITE_BUSY_SNAPSHOT":
                raise
        if not has_warned:
            logger.warning("Waiting for the database, which something else is writing to")
            has_warned = True
        time.sleep(PAUSE_SECONDS)


def _error_name(error: BaseException | None) -> str:
    while error is not None and not isinstance(error, sqlite3.Error):
        error = error.__cause__
    return getattr(error, "sqlite_errorname", "")
