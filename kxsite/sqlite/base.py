"""Django's SQLite backend, with checkpoints that cannot meet the WAL-reset bug (https://sqlite.org/wal.html).

The bug: a checkpoint reads the log's header, another connection's commit then starts the log afresh, and the checkpoint
goes on to mark the new frames as copied. They never reach the database, which is then corrupt. SQLite's automatic
checkpoints run after a commit has released the write lock, and KX writes from several processes, so it is exposed.

Only the holder of the write lock can reset the log. So on an affected version automatic checkpoints are off, and KX
checkpoints while it holds that lock. `wal_checkpoint(FULL)` would not do, as it goes on if the lock is taken.
The checkpoint by the last connection to close is safe, as it has the database to itself.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

MAX_LOG_BYTES = 4 * 1024**2  # about where SQLite itself would checkpoint


def has_wal_reset_bug(version: tuple[int, int, int]) -> bool:
    has_backport = (3, 44, 6) <= version < (3, 45, 0) or (3, 50, 7) <= version < (3, 51, 0)
    return version < (3, 51, 3) and not has_backport


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._checkpoints_itself = has_wal_reset_bug(sqlite3.sqlite_version_info)
        if self._checkpoints_itself:
            self.execute_wrappers.append(self._checkpoint_before_writing)

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        connection = super().get_new_connection(conn_params)
        if self._checkpoints_itself:
            connection.execute("PRAGMA wal_autocheckpoint = 0")
            # A reset then cuts the file back, so a larger one has frames to copy.
            connection.execute(f"PRAGMA journal_size_limit = {MAX_LOG_BYTES}")
        return connection

    def _checkpoint_before_writing(self, execute: Callable[..., Any], sql: str, *details: Any) -> Any:
        if not sql.startswith("SELECT") and not self.connection.in_transaction:
            # If another has the lock, or the disk is full, the log is still whole and a later write tries again.
            with suppress(FileNotFoundError, sqlite3.OperationalError):
                if (
                    not self.is_in_memory_db()
                    and Path(f"{self.settings_dict['NAME']}-wal").stat().st_size > MAX_LOG_BYTES
                ):
                    _checkpoint(self.settings_dict["NAME"])
        return execute(sql, *details)


def _checkpoint(path: Path) -> None:
    """Takes two connections, as one that is in a transaction may not checkpoint."""
    with closing(sqlite3.connect(path, timeout=0)) as holder, closing(sqlite3.connect(path, timeout=0)) as copier:
        holder.execute("BEGIN IMMEDIATE")
        copier.execute("PRAGMA wal_checkpoint(PASSIVE)")
