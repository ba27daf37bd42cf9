"""The files inside an upload, unpacked in memory one at a time and within limits."""

import gzip
import io
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from kxsite.engine.formats.report import Note

MIB = 2**20
MAX_MEMBER_BYTES = 2048 * MIB
MAX_UNPACKED_BYTES = 32_768 * MIB
MAX_MEMBERS = 200_000
MAX_NESTING = 4
# Repetitive N-Triples shrink about fifty times, a decompression bomb a thousand times a layer.
MAX_EXPANSION = 300
ALWAYS_ALLOWED_BYTES = 128 * MIB

# The upload forms' scripts use this pattern too.
JUNK_NAMES = "|".join(
    [
        # A system's own records.
        r"__MACOSX|\._.*|\.DS_Store|\.AppleDouble|\.Spotlight-V100|\.fseventsd|\.TemporaryItems",
        r"(eh)?thumbs\.db|desktop\.ini|System Volume Information",
        # The thumbnails of a NAS, a desktop or a photo editor.
        r"@eaDir|SYNO(PHOTO|FILE)[_:]THUMB[^/]*|\.?@__thumb|\.wdmc|\.thumb(nail)?s?|\.sh_thumbnails",
        r"[^/]*\.lrdata|CaptureOne|\.picasaoriginals|\.?picasa\.ini|\.BridgeCacheT?",
        # What was deleted, and earlier states of the same files.
        r"[#@]recycle|\.recycle|\$RECYCLE\.BIN|\.Trash(es|-\d+)?|\.trashed-\d+-[^/]*|\.dtrash",
        r"[#.]snapshots?|@Recently-Snapshot|\.stversions",
    ]
)

_OS_JUNK = re.compile(JUNK_NAMES, re.IGNORECASE)
# Office Open XML and OpenDocument files are zips that declare themselves with one of these entries.
_DOCUMENT_ENTRIES = {"[Content_Types].xml", "mimetype"}
_ZIP_ENTRY = b"PK\x01\x02"
_TAR_NAME_TYPES = (
    tarfile.GNUTYPE_LONGNAME,
    tarfile.GNUTYPE_LONGLINK,
    tarfile.XHDTYPE,
    tarfile.XGLTYPE,
    tarfile.SOLARIS_XHDTYPE,
)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_DAMAGE = (OSError, EOFError, ValueError, NotImplementedError, zlib.error, zipfile.BadZipFile, tarfile.TarError)


@dataclass(frozen=True)
class Member:
    name: str
    data: bytes
    position: float  # the share of the upload that is done once this member is, from 0 to 1


def unpack(path: Path, name: str) -> Iterator[Member | Note]:
    """Yield each file in the upload stored at `path`, and a note for each that cannot be had."""
    if is_os_junk(name):
        return
    place = _Place(unicodedata.normalize("NFC", name))
    with path.open("rb") as file:
        try:
            yield from _Unpacker(path.stat().st_size).contents(file, place)
        except _UploadTooLarge as limit:
            yield place.skipped(f"{limit}; the rest was not read. Upload it in smaller parts")


def is_os_junk(name: str) -> bool:
    """Whether a path names something that a system, a NAS or a photo editor left beside the user's files."""
    return any(_OS_JUNK.fullmatch(part) for part in re.split(r"[/\\]", name))


def count_zip_entries(file: IO[bytes]) -> int:
    """A quick bound, give or take one a mebibyte. zipfile would list all entries first, whatever number is declared."""
    count = sum(block.count(_ZIP_ENTRY) for block in iter(lambda: file.read(MIB), b""))
    file.seek(0)
    return count


class _UploadTooLarge(Exception):
    pass


class _TarEntry(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """tarfile's hook for subclasses. It would read a long name of any size, and recurse for each further one."""
        if self.type in _TAR_NAME_TYPES and not 0 <= self.size <= MIB:
            raise tarfile.ReadError("a name is too long")
        try:
            return super()._proc_member(archive)  # type: ignore[misc]
        except RecursionError:
            raise tarfile.ReadError("a file has too many names") from None


@dataclass(frozen=True)
class _Place:
    """Where a file lies in the upload: its name, its depth in archives and its stretch of the progress bar."""

    name: str
    depth: int = 0
    start: float = 0.0
    end: float = 1.0

    def entry(self, name: str, index: int, count: int) -> "_Place":
        name = unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./").lstrip("/")
        name = _CONTROLS.sub("�", name)
        step = (self.end - self.start) / count
        end = self.end - step * (count - index - 1)
        return _Place(f"{self.name}/{name}", self.depth + 1, end - step, end)

    def decompressed(self) -> "_Place":
        return _Place(re.sub(r"(?i)(?<=.)\.gz$", "", self.name), self.depth + 1, self.start, self.end)

    def skipped(self, message: str) -> Note:
        return Note("skipped", self.name, message)


class _Unpacker:
    def __init__(self, upload_bytes: int) -> None:
        self.allowance = min(MAX_UNPACKED_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * upload_bytes))
        self.unpacked_bytes = 0
        self.members = 0

    def contents(self, file: IO[bytes], place: _Place) -> Iterator[Member | Note]:
        head = file.read(512)
        file.seek(0)
        if head.startswith(b"\x1f\x8b"):
            open_archive = self._gzip
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            open_archive = self._zip
        elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
            open_archive = self._tar
        else:
            yield _whole(file, place)
            return
        if place.depth >= MAX_NESTING:
            yield place.skipped(f"archives are nested more than {MAX_NESTING} deep")
            return
        try:
            yield from open_archive(file, place)
        except _DAMAGE as error:
            yield place.skipped(f"the archive is damaged or incomplete ({error})")

    def _gzip(self, file: IO[bytes], place: _Place) -> Iterator[Member | Note]:
        content = io.BytesIO()
        with gzip.GzipFile(fileobj=file) as stream:
            try:
                while content.tell() <= MAX_MEMBER_BYTES and (block := stream.read1(MIB)):
                    self._spend(size=content.write(block))
            except EOFError:
                yield place.skipped("the archive is cut short; only what comes before the cut is read")
        if content.tell() > MAX_MEMBER_BYTES:
            yield _too_large(place)
            return
        yield from self.contents(io.BytesIO(content.getvalue()), place.decompressed())

    def _zip(self, file: IO[bytes], place: _Place) -> Iterator[Member | Note]:
        if count_zip_entries(file) > 3 * MAX_MEMBERS:  # room for a folder and macOS's junk file beside each file
            self._spend(members=MAX_MEMBERS + 1)
        with _open_zip(file) as archive:
            if _DOCUMENT_ENTRIES.intersection(archive.namelist()):
                yield _whole(file, place)
                return
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
            entries = [entry for entry in entries if not is_os_junk(entry.filename)]
            self._spend(sum(entry.file_size for entry in entries if entry.file_size <= MAX_MEMBER_BYTES), len(entries))
            if not entries:
                yield place.skipped("the archive holds no files")
            for index, entry in enumerate(entries):
                yield from self._zip_entry(archive, entry, place.entry(entry.filename, index, len(entries)))

    def _zip_entry(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, place: _Place) -> Iterator[Member | Note]:
        if entry.flag_bits & 1:
            yield place.skipped("it is encrypted; zip it again without a password")
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile cannot bound the output of its other methods.
            yield place.skipped("it uses an unusual compression method; zip it again with the standard one (Deflate)")
        elif entry.file_size > MAX_MEMBER_BYTES:
            yield _too_large(place)
        else:
            try:
                with archive.open(entry) as stream:
                    # Asking for a size bounds the work even if the entry lies; the extra byte forces the CRC check.
                    data = stream.read(entry.file_size + 1)
            except _DAMAGE as error:
                yield place.skipped(f"it is damaged ({error})")
            else:
                yield from self.contents(io.BytesIO(data), place)

    def _tar(self, file: IO[bytes], place: _Place) -> Iterator[Member | Note]:
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        with tarfile.open(fileobj=file, mode="r:", tarinfo=_TarEntry, encoding="utf-8", errors="replace") as archive:
            for entry in archive:
                self._spend(members=1)
                if entry.isdir() or is_os_junk(entry.name):
                    continue
                inner = place.entry(entry.name, min(entry.offset_data + entry.size, size - 1), size)
                if entry.size > MAX_MEMBER_BYTES:
                    yield _too_large(inner)
                elif entry.isfile() and (stream := archive.extractfile(entry)):
                    self._spend(size=entry.size)
                    yield from self.contents(io.BytesIO(stream.read()), inner)
                else:
                    yield inner.skipped("it is a link or a device, not a file")

    def _spend(self, size: int = 0, members: int = 0) -> None:
        self.unpacked_bytes += size
        self.members += members
        if self.members > MAX_MEMBERS:
            raise _UploadTooLarge(f"it holds more than {MAX_MEMBERS:,} files")
        if self.unpacked_bytes > self.allowance:
            raise _UploadTooLarge(f"it unpacks to more than {self.allowance // MIB:,} MiB, the limit for its size")


def _open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        # macOS writes UTF-8 names without the flag that says so.
        return zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)


def _whole(file: IO[bytes], place: _Place) -> Member | Note:
    if file.seek(0, io.SEEK_END) > MAX_MEMBER_BYTES:
        return _too_large(place)
    file.seek(0)
    return Member(place.name, file.read(), place.end)


def _too_large(place: _Place) -> Note:
    return place.skipped(f"it is larger than {MAX_MEMBER_BYTES // MIB:,} MiB; split it into smaller files")
