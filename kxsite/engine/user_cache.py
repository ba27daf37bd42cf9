"""Folders that are made once on a machine. They hold nothing of the user's, so all data folders share them."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path


def made_once(name: str, fill: Callable[[Path], None], cache: Path | None = None) -> Path:
    """The folder of this name. Unless it is there already, `fill` is given an empty one that then takes its place."""
    cache = cache or user_cache_path("kx", appauthor=False)
    made = cache / name
    if not made.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{name}.lock"):
            if not made.exists():
                _make(made, fill)
    return made


def _make(made: Path, fill: Callable[[Path], None]) -> None:
    draft = made.with_name(f"{made.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)  # which a killed process leaves
    draft.mkdir()
    try:
        fill(draft)
        for path in draft.iterdir():  # or a power cut could leave it in place and damaged
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        draft.rename(made)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
