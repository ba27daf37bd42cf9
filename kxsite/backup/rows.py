"""Copying every model's rows from one database to another of the same schema, on either engine."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.auth.models import Permission, User
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import DataError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model, QuerySet
from django.db.utils import ConnectionHandler

from kxsite.accounts import CURATOR
from kxsite.backup import BackupError
from kxsite.jobs.models import Worker
from kxsite.models import FirstUpload

Row = dict[str, Any]  # by attribute name

ALIAS = "backup"
BATCH = 200  # rows; a page's blocks or an upload's notes make one large
NOT_COPIED = (FirstUpload, Session, Worker)
MADE_BY_MIGRATING = (ContentType, Permission)


def models() -> list[type[Model]]:
    """One for each table, including those behind many-to-many fields."""
    return [model for model in apps.get_models(include_auto_created=True) if model._meta.can_migrate("default")]


def site_has_content() -> bool:
    """The account that the first `serve` makes does not count until someone has signed in to it."""
    others = [model for model in models() if model not in (User, *NOT_COPIED, *MADE_BY_MIGRATING)]
    accounts = User.objects.exclude(username=CURATOR, last_login=None)
    return accounts.exists() or any(model._base_manager.exists() for model in others)


@contextmanager
def sqlite_file(path: Path) -> Iterator[Connection]:
    opened = ConnectionHandler({"default": {}, ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})[ALIAS]
    connections[ALIAS] = opened
    try:
        yield opened
    finally:
        opened.close()
        del connections[ALIAS]


@contextmanager
def new_sqlite_file(path: Path, migrations: Iterable[tuple[str, str]]) -> Iterator[Connection]:
    """With the site's tables, all empty, and in a transaction."""
    with sqlite_file(path) as copy:
        with copy.schema_editor() as editor:
            for model in models():
                if not model._meta.auto_created:
                    editor.create_model(model)
        recorder = MigrationRecorder(copy)
        recorder.ensure_schema()
        with transaction.atomic(copy.alias):
            for app, name in migrations:
                recorder.record_applied(app, name)
            yield copy


def replace_all(source: Connection, target: Connection) -> None:
    """Call this in a transaction on `target`: foreign keys are then checked at its end, so any order will do."""
    with target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), [model._meta.db_table for model in models()]):
            cursor.execute(statement)
    for model in models():
        if model not in NOT_COPIED:
            write(model, read(model._base_manager.using(source.alias)), target)
        if model._meta.auto_field:
            _set_last_id(model, target, _last_id(model, source))
    target.check_constraints()


def read(stored: QuerySet) -> Iterator[Row]:
    fields = stored.model._meta.local_concrete_fields
    return stored.order_by("pk").values(*(field.attname for field in fields)).iterator(BATCH)


def write(model: type[Model], rows: Iterable[Row], target: Connection) -> None:
    values = (prepared(model, row, target) for row in rows)
    while batch := list(islice(values, BATCH)):
        insert(model, batch, target)


def prepared(model: type[Model], row: Row, target: Connection) -> list[Any]:
    return [field.get_db_prep_save(row[field.attname], target) for field in model._meta.local_concrete_fields]


def insert(model: type[Model], batch: list[list[Any]], target: Connection) -> None:
    """Rows that have been `prepared`. The ORM would stamp `auto_now_add` fields with the present time."""
    fields, quoted = model._meta.local_concrete_fields, target.ops.quote_name
    columns, marks = ", ".join(quoted(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    with target.cursor() as cursor:
        try:
            cursor.executemany(f"INSERT INTO {quoted(model._meta.db_table)} ({columns}) VALUES ({marks})", batch)
        except DataError as error:
            raise BackupError(f"This database refuses a value in {model._meta.db_table}: {error}") from error


def reserve_ids(model: type[Model], count: int, database: Connection) -> Sequence[int]:
    """Ascending ids that no other row will be given. Call this in a transaction."""
    if database.vendor == "sqlite":
        last = _last_id(model, database)
        _set_last_id(model, database, last + count)
        return range(last + 1, last + count + 1)
    with database.cursor() as cursor:
        values = [database.ops.quote_name(model._meta.db_table), model._meta.pk.column, count]
        cursor.execute("SELECT nextval(pg_get_serial_sequence(%s, %s)) FROM generate_series(1, %s) ORDER BY 1", values)
        return array("q", (pk for (pk,) in cursor))


def _last_id(model: type[Model], database: Connection) -> int:
    """The highest ever given. A deleted row's id lives on in histories, jobs and links, so it is not given again."""
    table = model._meta.db_table
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            names = [database.ops.quote_name(table), model._meta.pk.column]
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", names)
        counted = cursor.fetchone()[0]
    highest = model._base_manager.using(database.alias).order_by("-pk").values_list("pk", flat=True).first()
    return max(counted or 0, highest or 0)


def _set_last_id(model: type[Model], database: Connection, last: int) -> None:
    table = model._meta.db_table
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        elif last:
            values = [database.ops.quote_name(table), model._meta.pk.column, last]
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", values)
