"""Taking an export apart on a stage, where nothing that is wrong with it can reach the site."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from kxsite.backup import DATABASE, BackupError, archive, rows, upgrade
from kxsite.collections.models import Collection, collection_models
from kxsite.collections.moving import places
from kxsite.collections.moving.format import FORM
from kxsite.collections.moving.plan import Plan

_DIGEST = re.compile("[0-9a-f]{64}")


@dataclass
class Unpacked:
    collection: Collection  # read from the export's database, as its related rows will be
    database: str  # that one's alias
    folder: Path


@contextmanager
def unpacked(path: Path, plan: Plan, progress: archive.OnProgress) -> Iterator[Unpacked]:
    with places.new_stage() as stage:
        manifest = archive.unpack(path, stage, FORM, progress)
        _check_names(manifest, plan)
        _check_database(stage / DATABASE)
        upgrade.migrate(stage, set(manifest.migrations))
        with rows.sqlite_file(stage / DATABASE) as saved:
            found = [each for model in collection_models() for each in model._base_manager.using(saved.alias)[:2]]
            if [type(each) for each in found] != [plan.model]:
                raise altered(f"it does not hold exactly one {plan.model._meta.verbose_name}")
            folder = stage / plan.model.plural / found[0].key.hex
            if set(folder.parent.glob("*")) - {folder}:
                raise altered("it holds the files of another collection")
            if not all(map(_DIGEST.fullmatch, plan.digests(found[0]))):
                raise altered("a row names a file outside the collection")
            yield Unpacked(found[0], saved.alias, folder)


def altered(how: str) -> BackupError:
    return BackupError(f"It has been altered: {how}.")


def _check_names(manifest: archive.Manifest, plan: Plan) -> None:
    for name, digest in manifest.files.items():
        parts = name.split("/")
        if name != DATABASE and (parts[0] != plan.model.plural or len(parts) < 4):
            raise altered(f"{name!r} is not one of a {plan.model._meta.verbose_name}'s files")
        if parts[2:3] == ["originals"] and parts[3:] != [digest]:
            raise altered(f"{name!r} is not the original that its name stands for")


def _check_database(path: Path) -> None:
    """A view, a trigger or a virtual table would run the sender's SQL."""
    with closing(sqlite3.connect(path)) as database:
        others = "SELECT 1 FROM sqlite_master WHERE type NOT IN ('table', 'index') OR NOT ifnull(rootpage, 0)"
        if database.execute(others).fetchone():
            raise altered("its database holds more than tables")
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise BackupError("Its database is damaged.")
