"""Uploaded files, kept byte for byte under their hash."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from unicodedata import normalize

from kxsite.engine.formats.archives import is_os_junk

CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class Original:
    name: str
    digest: str
    size: int


def store(folder: Path, name: str, source: IO[bytes]) -> Original:
    folder.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256()
    with tempfile.TemporaryDirectory(dir=folder, prefix="incoming-") as scratch:
        incoming = Path(scratch) / "file"
        with incoming.open("wb") as copy:
            while chunk := source.read(CHUNK_BYTES):
                digest.update(chunk)
                copy.write(chunk)
            size = copy.tell()
            copy.flush()
            os.fsync(copy.fileno())
        incoming.replace(folder / digest.hexdigest())
    return Original(normalize("NFC", name), digest.hexdigest(), size)


def files_under(paths: Iterable[Path]) -> Iterator[tuple[str, Path]]:
    """The files that some paths on a command line stand for, each with the name that a browser would upload it by."""
    for path in paths:
        if not path.is_dir():
            yield _printable(path.name), path
            continue
        for file in sorted(path.rglob("*")):
            inside = file.relative_to(path)
            hidden = any(part.startswith(".") for part in inside.parts)
            if file.is_file() and not hidden and not is_os_junk(inside.as_posix()):
                yield _printable(f"{path.resolve().name}/{inside.as_posix()}"), file


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")
