"""Writing a collection's zip, without making any writer wait.

The rows come from one reading transaction. The files are linked just after it begins, when each that a row names has
been written. If one has been deleted again by then, the rows have changed too, and the export starts afresh.
"""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath

from django.contrib.auth.models import User
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone

from kxsite.backup import DATABASE, BackupError, archive, rows
from kxsite.backup.create import reading_transaction
from kxsite.backup.stage import Files, Mirror, files_in, note_partial
from kxsite.collections.models import Collection
from kxsite.collections.moving import places
from kxsite.collections.moving.arrivals import is_arriving
from kxsite.collections.moving.format import FORM, about
from kxsite.collections.moving.ids import Ids
from kxsite.collections.moving.plan import Plan, links, plan_of

ATTEMPTS = 5


def export_collection(collection: Collection, path: Path, progress: archive.OnProgress = lambda _: None) -> None:
    with places.new_stage() as stage:
        manifest, names = _snapshot(plan_of(type(collection)), collection, stage)
        archive.write(path, stage, [DATABASE, *names], manifest, FORM, partial(note_partial, folder=stage), progress)


def _snapshot(plan: Plan, collection: Collection, stage: Path) -> tuple[archive.Manifest, list[str]]:
    def files() -> Files:
        return chain.from_iterable(files_in(collection.folder / name) for name in plan.folders)

    mirror = Mirror(stage, files)
    missed: set[str] = set()
    for _ in range(ATTEMPTS):
        with reading_transaction():
            if (current := collection.row.first()) is None:
                raise BackupError("It has been deleted.")
            if is_arriving(current):
                raise BackupError("It is still being imported.")
            mirror.update()
            digests = set(plan.digests(current))
            names = [name for name in mirror.finish() if _is_wanted(plan, name, digests)]
            missing = digests - {PurePosixPath(name).name for name in names}
            # What was missing the last time too is lost, which is no reason to withhold the rest.
            if missing <= missed:
                return _write_rows(plan, current, stage / DATABASE), names
            missed |= missing
    raise BackupError("Its files are being deleted or replaced. Try again when that has ended.")


def _is_wanted(plan: Plan, name: str, digests: set[str]) -> bool:
    """An original that was deleted lies there until the clean-up comes."""
    _, _, folder, *_, base = name.split("/")
    return folder not in plan.folders_by_digest or base.partition("-")[0] in digests


def _write_rows(plan: Plan, collection: Collection, path: Path) -> archive.Manifest:
    migrations = list(MigrationRecorder(connection).applied_migrations())
    ids = {model: Ids(plan.rows_of(model, collection)) for model in plan.models()}
    authors: set[int] = set()

    def detached(model: type[Model]) -> Iterator[rows.Row]:
        keys = links(model)
        for row in rows.read(plan.rows_of(model, collection)):
            for link in keys:
                if (pk := row[link.attname]) is not None and link.related_model is User:
                    authors.add(pk)
                elif link.related_model not in ids or ids[link.related_model].rank(pk) is None:
                    row[link.attname] = None
            yield row

    with rows.new_sqlite_file(path, migrations) as copy:
        for model in ids:
            rows.write(model, detached(model), copy)
        # Of an author there is only the name.
        named = User.objects.filter(pk__in=authors).values_list("pk", "username")
        rows.write(User, (vars(User(pk=pk, username=name, password="!", is_active=False)) for pk, name in named), copy)
    made_at = timezone.now().isoformat(timespec="seconds")
    return archive.Manifest(made_at, sorted(map(".".join, migrations)), about=about(collection))
