"""Removing a deleted collection's folder, even if the process dies first."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.db import transaction

from kxsite.engine.orphans import is_older


def remove_on_commit(folder: Path) -> None:
    """Call this in the transaction that deletes a folder's row. It leaves a note, in case the process dies."""
    with suppress(OSError):  # deleting is how a curator makes room on a full disk
        _notes(folder.parent).mkdir(parents=True, exist_ok=True)
        (_notes(folder.parent) / folder.name).touch()
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))


def finish_removals(parent: Path, has_row: Callable[[str], bool], moment: datetime) -> None:
    """Only a folder with a note goes. To lack a row is not enough: KX may have been started on another database."""
    for note in _notes(parent).glob("*"):
        if is_older(note, moment):
            if not has_row(note.name):
                shutil.rmtree(parent / note.name, ignore_errors=True)
            note.unlink()


def _notes(parent: Path) -> Path:
    return parent.parent / "deleted" / parent.name
