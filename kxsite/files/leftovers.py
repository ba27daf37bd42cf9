"""Files that no row names, and the folders of deleted datasets and libraries."""

import shutil
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.db import transaction


def unnamed(folder: Path, names: Container[str]) -> list[Path]:
    return [path for path in folder.glob("*") if path.name not in names]


def is_older(path: Path, moment: datetime) -> bool:
    """Whether nothing in it has been written since. The ctime would not do, as a backup's hard links renew it."""
    try:
        return all(each.lstat().st_mtime < moment.timestamp() for each in [path, *path.rglob("*")])
    except FileNotFoundError:  # so someone is at work on it
        return False


def remove_older(paths: Iterable[Path], moment: datetime) -> None:
    for path in paths:
        if not is_older(path, moment):
            continue
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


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
