"""Uploaded files, kept byte for byte under their hash."""

import hashlib
import os
import secrets
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from unicodedata import normalize

from kxsite.engine.formats.archives import is_os_junk

CHUNK_BYTES = 1 << 20
SYNCED_AT_ONCE = 16


@dataclass(frozen=True)
class Original:
    name: str
    digest: str
    size: int


def store(folder: Path, name: str, source: IO[bytes], *, durably: bool = True) -> Original:
    """Unless it is stored `durably`, pass the file to `sync` before anything relies on it."""
    folder.mkdir(parents=True, exist_ok=True)
    digest, incoming = hashlib.sha256(), folder / f"incoming-{secrets.token_hex(8)}"
    try:
        with incoming.open("xb") as copy:
            while chunk := source.read(CHUNK_BYTES):
                digest.update(chunk)
                copy.write(chunk)
            size = copy.tell()
        if durably:
            _sync(incoming)
        incoming.replace(folder / digest.hexdigest())
    except BaseException:
        incoming.unlink(missing_ok=True)
        raise
    return Original(normalize("NFC", name), digest.hexdigest(), size)


def sync(files: Iterable[Path]) -> None:
    """Wait until the files are on the disk. For many at once, it takes a fraction of the time."""
    with ThreadPoolExecutor(SYNCED_AT_ONCE) as pool:
        list(pool.map(_sync, files))


def files_under(paths: Iterable[Path]) -> Iterator[tuple[str, Path]]:
    """The files that some paths on a command line stand for, each with the name that a browser would upload it by."""
    for path in paths:
        if not path.is_dir():
            yield _printable(path.name), path
            continue
        name = path.resolve().name
        for file in sorted(path.rglob("*")):
            inside = file.relative_to(path)
            hidden = any(part.startswith(".") for part in inside.parts)
            if file.is_file() and not hidden and not is_os_junk(inside.as_posix()):
                yield _printable(f"{name}/{inside.as_posix()}"), file


def _sync(path: Path) -> None:
    with path.open("rb+", buffering=0) as file:
        os.fsync(file.fileno())


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")
