"""Filling a new, empty collection from an export."""

import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import DatabaseError

from kxsite.backup import BackupError
from kxsite.collections.models import Collection
from kxsite.collections.moving.arrivals import remove_rows
from kxsite.collections.moving.loading import Loader
from kxsite.collections.moving.plan import plan_of
from kxsite.collections.moving.unpacking import unpacked
from kxsite.collections.turns import Turns
from kxsite.errors import DISK_FULL, is_disk_full_error
from kxsite.jobs.runner import Run

UNPACKING_SHARE = 0.6
# A row of the sender's making may hold any value in any column.
_OF_BAD_ROWS = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValidationError, ValueError)

logger = logging.getLogger(__name__)


def fill(run: Run, collection: Collection, path: Path, **fields: object) -> None:
    """Raises `BackupError`, and leaves the discarding to the caller. `fields` take the place of the export's."""
    plan = plan_of(type(collection))
    remove_rows(collection)  # of an attempt that was killed
    shutil.rmtree(collection.folder, ignore_errors=True)
    with (
        _explained(),
        unpacked(path, plan, lambda done: run.progress("Checking the files", UNPACKING_SHARE * done)) as source,
    ):
        loader = Loader(plan, source, collection, Turns(collection, run.publishing))
        own = loader.load(lambda done: run.progress("Saving", UNPACKING_SHARE + (1 - UNPACKING_SHARE) * done))
        collection.folder.mkdir(parents=True, exist_ok=True)
        for name in plan.folders:
            if (source.folder / name).is_dir():
                shutil.move(source.folder / name, collection.folder / name)
        with run.publishing():
            collection.row.update(**own | fields)
            collection.refresh_from_db()
            plan.start(collection)
            run.set_result("complete")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (OSError, DatabaseError, sqlite3.Error, *_OF_BAD_ROWS) as error:
        if is_disk_full_error(error):
            raise BackupError(DISK_FULL) from error
        if isinstance(error, OSError):
            raise BackupError(f"Its files cannot be unpacked: {error.strerror}.") from error
        logger.info("Refused an export", exc_info=True)
        raise BackupError(f"Its database is damaged or has been altered ({str(error)[:200]!r}).") from error
