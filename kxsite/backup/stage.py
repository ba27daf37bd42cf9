"""The folder in which a backup is put together or taken apart. It lies in the data folder, so as to share its disk."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from kxsite.backup import CARRIED, STAGE, BackupError

UNFINISHED = (".part", ".sqlite3-journal")
PARTIAL_NOTE = "backup-partial"

Files = Iterator[tuple[str, os.DirEntry[str]]]  # each with its name in the data folder


@contextmanager
def empty_stage() -> Iterator[Path]:
    _locks().mkdir(exist_ok=True)
    try:
        with FileLock(_locks() / "stage.lock"):
            held = FileLock(_locks() / "backup.lock").acquire(blocking=False)
    except Timeout:
        raise BackupError("Another backup or restore is running on this data folder.") from None
    with held:
        _clear()  # after one that was killed
        (folder := settings.DATA_DIR / STAGE).mkdir(mode=0o700)
        try:
            yield folder
        finally:
            _clear()


def note_partial(path: Path, folder: Path | None = None) -> None:
    """An unfinished zip file lies beside its destination, where it would outlast a kill unless it is noted."""
    (folder := folder or _locks()).mkdir(exist_ok=True)
    (folder / PARTIAL_NOTE).write_bytes(bytes(path.absolute()))


def remove_partial(folder: Path) -> None:
    """The file that is noted in this folder."""
    note = folder / PARTIAL_NOTE
    with suppress(OSError):
        if (partial := Path(os.fsdecode(note.read_bytes()))).suffix == ".partial":
            partial.unlink()
    note.unlink(missing_ok=True)


def remove_abandoned_stage() -> None:
    """A killed backup's hard links would keep originals that the site has deleted."""
    if (settings.DATA_DIR / STAGE).exists():
        # The first lock has a backup that starts just now wait, where it would take this for another backup.
        with suppress(Timeout), FileLock(_locks() / "stage.lock"), FileLock(_locks() / "backup.lock", blocking=False):
            _clear()


def _clear() -> None:
    remove_partial(_locks())
    shutil.rmtree(settings.DATA_DIR / STAGE, ignore_errors=True)


def _locks() -> Path:
    return settings.DATA_DIR / "locks"


class Mirror:
    """Hard links to the site's files, which keep them while the site deletes or replaces its own."""

    def __init__(self, folder: Path, files: Callable[[], Files] | None = None) -> None:
        self._folder, self._files = folder, files or site_files
        self._versions: dict[str, tuple[int, int]] = {}
        self._caches: list[str] = []

    def update(self) -> None:
        """After the first call, this costs little more than listing the files."""
        earlier, self._versions, self._caches = self._versions, {}, []
        for name, path in self._files():
            if name.endswith(".sqlite3"):
                self._caches.append(name)
                continue
            with suppress(FileNotFoundError):
                status = path.stat()
                version = status.st_size, status.st_mtime_ns
                if earlier.get(name) != version:
                    _link(Path(path), self._place(name))
                self._versions[name] = version

    def finish(self) -> list[str]:
        """Adds the caches of vectors, which are written in place, and returns the names of all the files."""
        names = list(self._versions)
        for name in self._caches:
            path = settings.DATA_DIR / name
            try:
                with (
                    closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=60)) as cache,
                    closing(sqlite3.connect(self._place(name))) as copy,
                ):
                    cache.backup(copy)
                names.append(name)
            except sqlite3.Error as error:
                if path.exists():
                    raise BackupError(f"The cache {path} cannot be read, and may be deleted: {error}") from error
        return names

    def _place(self, name: str) -> Path:
        place = self._folder / name
        place.parent.mkdir(parents=True, exist_ok=True)
        place.unlink(missing_ok=True)
        return place


def site_files() -> Files:
    """What a backup carries."""
    return _files([entry for entry in _entries(settings.DATA_DIR) if entry.name in CARRIED], "")


def files_in(folder: Path) -> Files:
    """For a folder in the data folder."""
    return _files(_entries(folder), f"{folder.relative_to(settings.DATA_DIR).as_posix()}/")


def _files(entries: list[os.DirEntry[str]], prefix: str) -> Files:
    for entry in entries:
        if entry.is_dir() and not entry.name.startswith("incoming-"):  # which holds a file that is being received
            yield from _files(_entries(entry.path), f"{prefix}{entry.name}/")
        elif entry.is_file() and not entry.name.endswith(UNFINISHED):
            yield prefix + entry.name, entry


def _entries(folder: str | Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except FileNotFoundError:
        return []


def _link(path: Path, place: Path) -> None:
    try:
        place.hardlink_to(path.resolve() if path.is_symlink() else path)
    except OSError:  # another disk, or one without hard links
        shutil.copyfile(path, place)
