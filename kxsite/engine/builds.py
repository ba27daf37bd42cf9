"""Builds: immutable folders of arrays and JSON, each named for the revision of the truth that it was made from."""

import json
import os
import secrets
import shutil
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

T = TypeVar("T")
SMALLEST_MAPPED = 1 << 20  # each mapping holds a file open, and a site may open hundreds of small builds


def write(parent: Path, revision: int, content: Any) -> str:
    """Save a dataclass of arrays, plain values and other such dataclasses. Returns the new folder's name."""
    folder = parent / f"{revision}-{secrets.token_hex(4)}"
    folder.mkdir(parents=True)
    try:
        manifest = json.dumps(_store(content, folder, "build"))
        with (folder / "build.json").open("w", encoding="utf-8") as file:
            file.write(manifest)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)  # on a full disk, the database needs this room to note the failure
        raise
    return folder.name


def read(folder: Path, kind: type[T]) -> T:
    """Open what `write` saved, with its large arrays memory-mapped."""
    return _restore(json.loads((folder / "build.json").read_text(encoding="utf-8")), kind, folder)


def prune(parent: Path, live: str, revision: int) -> None:
    """Remove the builds that can no longer go live. Later revisions are still being written."""
    for folder in parent.glob("*-*"):
        if folder.name != live and int(folder.name.partition("-")[0]) <= revision:
            shutil.rmtree(folder, ignore_errors=True)


def _store(value: Any, folder: Path, name: str) -> Any:
    if isinstance(value, np.ndarray):
        if mapped := _mapped_file(value):
            with suppress(OSError):  # the file is gone, or the disk has no hard links
                os.link(mapped, folder / f"{name}.npy")
                return f"{name}.npy"
        with (folder / f"{name}.npy").open("wb") as file:
            # Given a real file, numpy writes through C's stdio, and a full disk is reported without its errno.
            np.save(SimpleNamespace(write=file.write), value, allow_pickle=False)
            file.flush()
            os.fsync(file.fileno())
        return f"{name}.npy"
    if is_dataclass(value):
        return {part.name: _store(getattr(value, part.name), folder, f"{name}.{part.name}") for part in fields(value)}
    if isinstance(value, list):
        return [_store(item, folder, f"{name}.{index}") for index, item in enumerate(value)]
    return value


def _mapped_file(array: np.ndarray) -> str | None:
    """The file of an earlier build's array, if this is the whole of one. Builds never change, so they can share it."""
    base = array.base
    is_whole = isinstance(base, np.memmap) and base.__array_interface__ == array.__array_interface__
    return base.filename if is_whole else None  # type: ignore[union-attr]


def _restore(stored: Any, kind: Any, folder: Path) -> Any:
    if stored is None:
        return None
    if type(None) in get_args(kind):
        return _restore(stored, get_args(kind)[0], folder)
    if kind is np.ndarray:
        return _array(folder / stored)
    if get_origin(kind) is list:
        return [_restore(item, get_args(kind)[0], folder) for item in stored]
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _restore(stored[name], part, folder) for name, part in _parts(kind).items()})
    return stored


def _array(path: Path) -> np.ndarray:
    mode: Literal["r"] | None = "r" if path.stat().st_size >= SMALLEST_MAPPED else None
    array = np.asarray(np.load(path, mmap_mode=mode))  # a plain view indexes faster than np.memmap
    array.flags.writeable = False
    return array


@cache
def _parts(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {part.name: hints[part.name] for part in fields(kind)}
