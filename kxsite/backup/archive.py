"""The zip file: a data folder's files, and a manifest with the SHA-256 of each."""

import hashlib
import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from lzma import LZMAError
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from kxsite.backup import CARRIED, DATABASE, BackupError
from kxsite.backup.stage import note_partial

FORMAT = 1  # of the zip file itself. A change of schema needs none, as the manifest lists the migrations
MAX_MANIFEST_BYTES = 1 << 28  # enough for a million files
CHUNK_BYTES = 1 << 20
SAMPLE_BYTES = 1 << 14
DEFLATE_LEVEL = 1  # an index shrinks little more at zlib's default level, which takes several times as long
NEWER = "It was made by a newer release of KX. Upgrade KX, and then try again."

OnProgress = Callable[[float], None]


@dataclass(frozen=True)
class Form:
    """What a zip is for. Its manifest's name tells which."""

    manifest: str
    noun: str


BACKUP = Form("kx-backup.json", "a backup of KX")


@dataclass
class Manifest:
    made_at: str
    migrations: list[str]  # as "app.name"
    files: dict[str, str] = field(default_factory=dict)  # name → SHA-256
    format: int = FORMAT
    about: dict[str, str] = field(default_factory=dict)  # what can be said of it without unpacking it


def is_of_form(file: Path | IO[bytes], form: Form) -> bool:
    """False too for whatever cannot be read as a zip."""
    try:
        with _reading(form), ZipFile(file) as archive:
            return form.manifest in archive.namelist()
    except (BackupError, OSError):
        return False


def read_manifest(file: Path | IO[bytes], form: Form) -> Manifest:
    with _reading(form), ZipFile(file) as archive:
        return _manifest(archive, form)


def write(
    path: Path,
    folder: Path,
    names: Iterable[str],
    manifest: Manifest,
    form: Form = BACKUP,
    note: Callable[[Path], None] = note_partial,
    progress: OnProgress = lambda _: None,
) -> None:
    """`path` appears whole or not at all, and only its owner can read it."""
    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            note(Path(partial))
            with ZipFile(file, "w", compresslevel=DEFLATE_LEVEL) as archive:
                for done, name in enumerate(names := sorted(names)):
                    progress(done / len(names))
                    manifest.files[_checked(name)] = _add(archive, folder / name, name)
                archive.writestr(form.manifest, json.dumps(asdict(manifest), indent=1), ZIP_DEFLATED)
            file.flush()
            os.fsync(file.fileno())
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)


def unpack(path: Path, folder: Path, form: Form = BACKUP, progress: OnProgress = lambda _: None) -> Manifest:
    """Verifies each file as it writes it into `folder`, which the caller discards after an error."""
    with path.open("rb") as file, _reading(form), ZipFile(file) as archive:
        manifest = _manifest(archive, form)
        needed = sum(member.file_size for member in archive.infolist())
        if needed > shutil.disk_usage(folder).free:
            raise BackupError(f"It needs {needed / 1e9:,.1f} GB, which the data folder's disk does not have free.")
        for done, (name, digest) in enumerate(manifest.files.items()):
            progress(done / len(manifest.files))
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(name) as member, (folder / name).open("xb") as copy:
                if _copy(member, copy) != digest:
                    raise BackupError(f"It has been altered: {name} does not match its checksum.")
                copy.flush()
                os.fsync(copy.fileno())
    return manifest


def _manifest(archive: ZipFile, form: Form) -> Manifest:
    with archive.open(form.manifest) as file:
        stated = json.loads(file.read(MAX_MANIFEST_BYTES))
    if stated["format"] > FORMAT:
        raise BackupError(NEWER)
    manifest = Manifest(stated["made_at"], list(map(str, stated["migrations"])), dict(stated["files"]))
    manifest.about = {name: str(value) for name, value in dict(stated.get("about", {})).items()}
    if sorted(archive.namelist()) != sorted([*map(_checked, manifest.files), form.manifest]):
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
    with path.open("rb") as file:
        # Most of a library is photos, which would take far longer to deflate than to copy, and not shrink.
        sample = file.read(SAMPLE_BYTES)
        shrinks = len(zlib.compress(sample, DEFLATE_LEVEL)) < 0.7 * len(sample)
        archive.compression = ZIP_DEFLATED if shrinks else ZIP_STORED
        file.seek(0)
        with archive.open(name, "w", force_zip64=True) as copy:
            return _copy(file, copy)


def _copy(source: IO[bytes], target: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := source.read(CHUNK_BYTES):
        digest.update(chunk)
        target.write(chunk)
    return digest.hexdigest()


@contextmanager
def _reading(form: Form) -> Iterator[None]:
    """zipfile and json have no one exception for damaged input."""
    try:
        yield
    except (BadZipFile, zlib.error, LZMAError, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise BackupError(f"It is cut short or damaged, or is not {form.noun}.") from error
