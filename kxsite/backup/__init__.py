"""Backups. One is a data folder with a SQLite database, whichever database the site uses, in a zip file."""

from kxsite.collections.models import collection_models

DATABASE = "kx.sqlite3"
# What a backup takes from the data folder, and what it leaves. The database goes row by row.
CARRIED = (*(kind.plural for kind in collection_models()), "deleted", "demo-offered")
STAGE = "backup-in-progress"
LEFT_BEHIND = ("locks", "moving", "secret-key", STAGE)


class BackupError(Exception):
    """Why a backup or a collection's export cannot be written or read, in words for a person."""
