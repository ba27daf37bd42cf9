"""The `kxsite` program: Django's command line, on a database that is always up to date."""

import gc
import os
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import DatabaseError, connection
from filelock import FileLock

from kxsite import errors
from kxsite.sqlite.busy import waiting_while_busy

# These work on the schema or the source, and must find the database as it is.
COMMANDS_THAT_SKIP_MIGRATION = {
    "check",
    "dbshell",
    "makemigrations",
    "migrate",
    "showmigrations",
    "sqlmigrate",
    "squashmigrations",
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kxsite.settings")
    try:
        django.setup()
        with waiting_while_busy():
            if _needs_database(sys.argv[1:]):
                bring_up_to_date(settings.DATA_DIR)
            execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"KX cannot start. {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # or Python goes through every object several times more on its way out


def _needs_database(arguments: list[str]) -> bool:
    if not arguments or {"-h", "--help"} & set(arguments):
        return False
    return arguments[0] in get_commands().keys() - COMMANDS_THAT_SKIP_MIGRATION


def bring_up_to_date(data_dir: Path) -> None:
    from django.db.migrations.executor import MigrationExecutor  # --help need not wait for this import

    # The first connection is under the lock too: SQLite's switch to WAL does not wait for a busy file.
    with FileLock(data_dir / "locks" / "migrate.lock"):
        try:
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False)
        except DatabaseError as error:
            name = connection.settings_dict["NAME"]
            cause = errors.DISK_FULL if errors.is_disk_full_error(error) else error
            raise ImproperlyConfigured(f"The database {name} cannot be used: {cause}") from error
