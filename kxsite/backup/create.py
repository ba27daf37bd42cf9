"""Backing up a running site.

The site writes a file before it commits a row that names it, and deletes it only after committing that none does. So
at a moment when nothing can commit, every row has its files. Writers wait just while that moment's files are listed.
"""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import OperationalError, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper as Connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from kxsite.backup import CARRIED, DATABASE, STAGE, BackupError, archive, rows
from kxsite.backup.stage import Mirror, empty_stage

PATIENCE_SECONDS = 120


def back_up(path: Path) -> archive.Manifest:
    _check_destination(path)
    with empty_stage() as stage:
        mirror = Mirror(stage)
        mirror.update()
        with reading_transaction():
            with _writers_paused():
                migrations = list(MigrationRecorder(connection).applied_migrations())  # a first read fixes the snapshot
                manifest = archive.Manifest(
                    timezone.now().isoformat(timespec="seconds"), sorted(map(".".join, migrations))
                )
                mirror.update()
            with rows.new_sqlite_file(stage / DATABASE, migrations) as copy:
                rows.replace_all(connections["default"], copy)
        archive.write(path, stage, [DATABASE, *mirror.finish()], manifest)
    return manifest


def check_place(path: Path) -> None:
    if not path.parent.is_dir():
        raise BackupError(f"There is no folder {path.parent}.")
    if path.is_dir():
        raise BackupError(f"{path} is a folder. Name a file, such as {path / 'kx.zip'}.")
    if any(path.resolve().is_relative_to((settings.DATA_DIR / name).resolve()) for name in (*CARRIED, STAGE)):
        raise BackupError(f"{path} lies among the site's own files. Choose another place.")


def _check_destination(path: Path) -> None:
    check_place(path)
    if path.exists() and not (path.is_file() and archive.is_of_form(path, archive.BACKUP)):
        raise BackupError(f"{path} exists and is not a backup of KX.")
    if path.exists() and not rows.site_has_content():
        raise BackupError(
            f"The site in {settings.DATA_DIR} is empty, so it does not replace {path}. Check KX_DATA_DIR."
        )


@contextmanager
def reading_transaction() -> Iterator[None]:
    """Not `atomic`, which takes SQLite's write lock and lets PostgreSQL show later commits."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            connection.connection.rollback()


@contextmanager
def _writers_paused() -> Iterator[None]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    with closing(connections.create_connection("default")) as other:
        other.ensure_connection()
        while not _take_write_lock(other):
            other.connection.rollback()
            if time.monotonic() > deadline:
                raise BackupError(f"Something has been writing to the database for {PATIENCE_SECONDS} s on end.")
            time.sleep(0.1)
        try:
            yield
        finally:
            other.connection.rollback()


def _take_write_lock(database: Connection) -> bool:
    tables = ", ".join(database.ops.quote_name(model._meta.db_table) for model in rows.models())
    # Tables are locked one by one. Giving up before PostgreSQL looks for deadlocks, at 1 s, spares the site's writers.
    postgres = ["BEGIN", "SET LOCAL statement_timeout = 300", f"LOCK TABLE {tables} IN SHARE MODE"]
    try:
        with database.cursor() as cursor:
            for statement in ["BEGIN IMMEDIATE"] if database.vendor == "sqlite" else postgres:
                cursor.execute(statement)
    except OperationalError:
        return False
    return True
