"""Finding and removing files that no row names."""

import shutil
from collections.abc import Container, Iterable
from datetime import datetime
from pathlib import Path


def orphans_in(folder: Path, names: Container[str]) -> list[Path]:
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
