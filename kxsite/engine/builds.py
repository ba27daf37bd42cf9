"""Builds: immutable folders of arrays and JSON, each named for the revision of its source data."""

import io
import json
import os
import secrets
import shutil
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

T = TypeVar("T")
Restorer = Callable[[Any, Callable], Any]  # of what was stored, and a function that opens an array
SMALLEST_MAPPED = 1 << 20  # each mapping holds a file open, and a site may open hundreds of small builds
SMALL_ARRAYS = "small.npy"  # all in one file, one after the other, since each file waits for the disk
WRITERS = 4  # threads, so that large files wait for the disk together


def write(parent: Path, revision: int, content: Any) -> str:
    """Save a dataclass of arrays, plain values and other such dataclasses. Returns the new folder's name."""
    folder = parent / f"{revision}-{secrets.token_hex(4)}"
    folder.mkdir(parents=True)
    try:
        large: dict[str, np.ndarray] = {}
        with _durable(folder / SMALL_ARRAYS) as small:
            manifest = _store(content, small, large, "build")
        with ThreadPoolExecutor(WRITERS) as writers:
            written = writers.map(_write_large, map(folder.joinpath, large), large.values())
            with _durable(folder / "build.json") as file:
                file.write(json.dumps(manifest).encode())
            list(written)  # which raises what went wrong
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)  # on a full disk, the database needs this room to note the failure
        raise
    return folder.name


def read(folder: Path, kind: type[T]) -> T:
    """Open what `write` saved, with its large arrays memory-mapped."""
    manifest = json.loads((folder / "build.json").read_bytes())
    small = cache(lambda: io.BytesIO((folder / SMALL_ARRAYS).read_bytes()))  # older builds have none

    def array(place: str | int) -> np.ndarray:
        if isinstance(place, int):
            small().seek(place)
            loaded = np.load(small())
        else:
            is_large = (folder / place).stat().st_size >= SMALLEST_MAPPED
            loaded = np.asarray(np.load(folder / place, "r" if is_large else None))  # a plain view indexes faster
        loaded.flags.writeable = False
        return loaded

    return _restorer(cast(Hashable, kind))(manifest, array)


def are_equal(one: Any, other: Any) -> bool:
    """For contents with arrays, which `==` cannot compare. Lists must hold none."""
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other)
    if is_dataclass(one) and type(one) is type(other):
        return all(are_equal(getattr(one, name), getattr(other, name)) for name in _parts(one.__class__))
    return bool(one == other)


def prune(parent: Path, live: str, revision: int) -> None:
    """Remove the builds that can no longer go live. Later revisions are still being written."""
    for folder in parent.glob("*-*"):
        if folder.name != live and int(folder.name.partition("-")[0]) <= revision:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _durable(path: Path) -> Iterator[IO[bytes]]:
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _store(value: Any, small: IO[bytes], large: dict[str, np.ndarray], name: str) -> Any:
    """An array is stored as its offset among the small ones, or as the name of the file that it is to have."""
    if isinstance(value, np.ndarray):
        if value.nbytes < SMALLEST_MAPPED:
            return _append(small, value)
        large[f"{name}.npy"] = value
        return f"{name}.npy"
    if isinstance(value, list):
        return [_store(item, small, large, f"{name}.{index}") for index, item in enumerate(value)]
    if is_dataclass(value):
        stored = {part: getattr(value, part) for part in _parts(value.__class__)}
        for part in _nested_parts(value.__class__):
            stored[part] = _store(stored[part], small, large, f"{name}.{part}")
        return stored
    return value


def _write_large(path: Path, array: np.ndarray) -> None:
    if mapped := _mapped_file(array):
        with suppress(OSError):  # the file is gone, or the disk has no hard links
            return os.link(mapped, path)
    with _durable(path) as file:
        _append(file, array)


def _append(file: IO[bytes], array: np.ndarray) -> int:
    offset = file.tell()
    # Given a real file, numpy writes through C's stdio, and a full disk is reported without its errno.
    np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)
    return offset


def _mapped_file(array: np.ndarray) -> str | None:
    """The file of an earlier build's array, if this is the whole of one. Builds never change, so they can share it."""
    base = array.base
    is_whole = isinstance(base, np.memmap) and base.__array_interface__ == array.__array_interface__
    return base.filename if is_whole else None  # type: ignore[union-attr]


def _unchanged(stored: Any, array: Callable) -> Any:
    return stored


@cache
def _restorer(kind: Any) -> Restorer:
    """Each type is looked into once, since a build may have thousands of small dataclasses."""
    if kind is np.ndarray:
        return lambda stored, array: array(stored)
    if type(None) in get_args(kind) and (some := _restorer(get_args(kind)[0])) is not _unchanged:
        return lambda stored, array: None if stored is None else some(stored, array)
    if get_origin(kind) is list and (item := _restorer(get_args(kind)[0])) is not _unchanged:
        return lambda stored, array: [item(each, array) for each in stored]
    if isinstance(kind, type) and is_dataclass(kind):
        return partial(_restore_dataclass, kind, _parts(kind), _nested_parts(kind))
    return _unchanged


def _restore_dataclass(kind: type, names: dict, nested: dict[str, Restorer], stored: Any, array: Callable) -> Any:
    parts = {name: stored[name] for name in names}
    for name, restore in nested.items():
        parts[name] = restore(parts[name], array)
    return kind(*parts.values())


@cache
def _nested_parts(kind: type) -> dict[str, Restorer]:
    """The fields that are more than JSON."""
    return {name: restore for name, part in _parts(kind).items() if (restore := _restorer(part)) is not _unchanged}


@cache
def _parts(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {part.name: hints[part.name] for part in fields(kind)}
