"""Bringing an unpacked data folder up to this release."""

import logging
import os
import subprocess
import sys
from pathlib import Path

from django.db.migrations.loader import MigrationLoader

from kxsite.backup import BackupError, archive

logger = logging.getLogger(__name__)


def is_behind(applied: set[str]) -> bool:
    """Raises `BackupError` if it is ahead."""
    migrations = MigrationLoader(None).disk_migrations
    known = set(map(".".join, migrations))
    squashed = {".".join(name) for migration in migrations.values() for name in migration.replaces}
    if applied - known - squashed:
        raise BackupError(archive.NEWER)
    return not known <= applied


def migrate(stage: Path, applied: set[str]) -> None:
    """Upgrades the stage as the data folder that it is, in a process that cannot mistake it for the site."""
    if not is_behind(applied):
        return
    apart = {"KX_DATA_DIR": str(stage), "DATABASE_URL": "", "REDIS_URL": "", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", "django", "migrate", "--no-input", "--skip-checks"]
    result = subprocess.run(command, env=os.environ | apart, capture_output=True, text=True)
    if result.returncode:
        logger.error("Migrating %s failed:\n%s", stage, result.stderr)
        cause = result.stderr.strip().rpartition("\n")[2]
        raise BackupError(f"It cannot be migrated to this release. {cause}")
