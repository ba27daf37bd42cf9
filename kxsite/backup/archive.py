"""The zip file: a data folder's files, and a manifest with the SHA-256 of each."""

import hashlib
import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from lzma import LZMAError
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo, is_zipfile

from kxsite.backup import CARRIED, DATABASE, BackupError
from kxsite.backup.stage import note_partial

FORMAT = 1  # of the zip file itself. A change of schema needs none, as the manifest lists the migrations
MANIFEST = "kx-backup.json"
CHUNK_BYTES = 1 << 20
SAMPLE_BYTES = 1 << 14
NEWER = "It was made by a newer release of KX. Upgrade KX, and then restore it."


@dataclass
class Manifest:
    made_at: str
    migrations: list[str]  # as "app.name"
    files: dict[str, str] = field(default_factory=dict)  # name → SHA-256
    format: int = FORMAT


def is_backup(path: Path) -> bool:
    if not (path.is_file() and is_zipfile(path)):
        return False
    with _reading(), ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


def write(path: Path, folder: Path, names: Iterable[str], manifest: Manifest) -> None:
    """`path` appears whole or not at all, and only its owner can read it."""
    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            note_partial(Path(partial))
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                manifest.files = {_checked(name): _add(archive, folder / name, name) for name in sorted(names)}
                archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
            file.flush()
            os.fsync(file.fileno())
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)


def unpack(path: Path, folder: Path) -> Manifest:
    """Verifies each file as it writes it into `folder`, which the caller discards after an error."""
    with path.open("rb") as file, _reading(), ZipFile(file) as archive:
        manifest = _manifest(archive)
        needed = sum(member.file_size for member in archive.infolist())
        if needed > shutil.disk_usage(folder).free:
            raise BackupError(f"It needs {needed / 1e9:,.1f} GB, which the data folder's disk does not have free.")
        for name, digest in manifest.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(name) as member, (folder / name).open("xb") as copy:
                if _copy(member, copy) != digest:
                    raise BackupError(f"It has been altered: {name} does not match its checksum.")
                copy.flush()
                os.fsync(copy.fileno())
    return manifest


def _manifest(archive: ZipFile) -> Manifest:
    stated = json.loads(archive.read(MANIFEST))
    if stated["format"] > FORMAT:
        raise BackupError(NEWER)
    manifest = Manifest(stated["made_at"], list(map(str, stated["migrations"])), dict(stated["files"]))
    if sorted(archive.namelist()) != sorted([*map(_checked, manifest.files), MANIFEST]):
        raise BackupError("It has been altered: its files are not those that its manifest lists.")
    if DATABASE not in manifest.files:
        raise BackupError("It has been altered: it holds no database.")
    return manifest


def _checked(name: str) -> str:
    parts = name.split("/")
    # A backslash or a drive's colon would lead elsewhere on Windows.
    is_plain = not {"", ".", ".."} & set(parts) and not re.search(r"[\\:\0]", name)
    if not (name == DATABASE or (is_plain and parts[0] in CARRIED)):
        raise BackupError(f"{name!r} is not the name of a file in a data folder.")
    return name


def _add(archive: ZipFile, path: Path, name: str) -> str:
    member = ZipInfo.from_file(path, name, strict_timestamps=False)
    with path.open("rb") as file:
        # Most of a library is photos, which would take far longer to deflate than to copy, and not shrink.
        sample = file.read(SAMPLE_BYTES)
        member.compress_type = ZIP_DEFLATED if len(zlib.compress(sample, 1)) < 0.7 * len(sample) else ZIP_STORED
        file.seek(0)
        with archive.open(member, "w", force_zip64=True) as copy:
            return _copy(file, copy)


def _copy(source: IO[bytes], target: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := source.read(CHUNK_BYTES):
        digest.update(chunk)
        target.write(chunk)
    return digest.hexdigest()


@contextmanager
def _reading() -> Iterator[None]:
    """zipfile and json have no one exception for damaged input."""
    try:
        yield
    except (BadZipFile, zlib.error, LZMAError, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise BackupError("It is cut short or damaged, or is not a backup of KX.") from error
