"""Restoring into an empty site. Whatever can go wrong with the backup does so on the stage, away from the site."""

import shutil
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings
from django.db import connections, transaction
from django.db.models import F

from kxsite.backup import CARRIED, DATABASE, BackupError, archive, rows
from kxsite.backup.stage import empty_stage, site_files
from kxsite.backup.upgrade import migrate
from kxsite.jobs.models import Job


def restore(path: Path) -> archive.Manifest:
    with empty_stage() as stage:
        _require_empty_site()
        manifest = archive.unpack(path, stage)
        migrate(stage, set(manifest.migrations))
        with rows.sqlite_file(stage / DATABASE) as saved, ExitStack() as undoing:
            with transaction.atomic():
                _require_empty_site()  # unpacking may have taken long
                rows.replace_all(saved, connections["default"])
                Job.objects.filter(state=Job.State.RUNNING).requeue(crashes=F("crashes"))
                _move_in(stage, undoing)
            undoing.pop_all()
    return manifest


def _require_empty_site() -> None:
    if rows.site_has_content():
        name = connections["default"].settings_dict["NAME"]
        raise BackupError(f"The site in {name} has content. Use a new KX_DATA_DIR, and on PostgreSQL a new database.")
    if any("/" in name for name, _ in site_files()):
        raise BackupError(f"{settings.DATA_DIR} holds the files of another site. Use a new KX_DATA_DIR.")


def _move_in(stage: Path, undoing: ExitStack) -> None:
    for name in CARRIED:
        source, target = stage / name, settings.DATA_DIR / name
        if source.is_dir():
            # Entry by entry, as the site's folder may be a link or a mount point.
            target.mkdir(exist_ok=True)
            for entry in list(source.iterdir()):
                shutil.rmtree(target / entry.name, ignore_errors=True)  # empty folders at most
                undoing.callback(_remove, target / entry.name)
                shutil.move(entry, target / entry.name)
        elif source.exists() and not target.exists():
            undoing.callback(_remove, target)
            source.rename(target)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
