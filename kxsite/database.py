"""Creating and migrating the database, safely while other commands start."""

from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from kxsite import disk


def bring_up_to_date(data_dir: Path) -> None:
    # The first connection is under the lock too: SQLite's switch to WAL does not wait for a busy file.
    with FileLock(data_dir / "locks" / "migrate.lock"):
        try:
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False)
        except DatabaseError as error:
            name = connection.settings_dict["NAME"]
            cause = disk.FULL if disk.is_to_blame(error) else error
            raise ImproperlyConfigured(f"The database {name} cannot be used: {cause}") from error
