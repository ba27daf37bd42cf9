"""Files that lie beside a photo and describe it: XMP, and the JSON of Google Takeout."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import PurePosixPath
from typing import Any

from kxsite.engine.formats.image_fields import fields_of_packet
from kxsite.engine.formats.text import clean, decoded
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.engine.images.boilerplate import is_boilerplate
from mediaretrieval.engine.images.metadata import annotation_in
from mediaretrieval.engine.images.paths import Parts, folded_parts, outside_archives

SIDECAR_SUFFIXES = (".xmp", ".json")
MAX_SIDECAR_BYTES = 16 * 2**20

_RAW = re.compile(r"\.(3fr|arw|cr[23w]|dng|erf|iiq|mrw|nef|nrw|orf|pef|raf|raw|rw[2l]|sr[2fw]|x3f)$")
_TAKEOUT_NAME_LENGTH = 46  # it cuts a name here, and then adds any counter and ".json"
_SUPPLEMENTAL = "supplemental-metadata"
_COUNTED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
# Takeout words this in the account's language.
_EDITED = re.compile(
    r"-(edited|effects|bearbeitet|bewerkt|(ha )?editad[oa]|editat|edytowane|modifié|modificato|muokattu|rediger(ad|et)"
    r"|編集済み)(?=(\(\d+\))?$)"
)
_OUT_OF_SIGHT = {"trashed": "bin", "inLockedFolder": "locked folder", "archived": "archive"}
_OUT_OF_SIGHT_FOLDER = re.compile(r"(?:^|/)google [pf]h?otos/(bin|trash|locked folder|archive)/", re.IGNORECASE)
_ALBUM_FIELDS = {"title", "albumData", "entries"}
_ACCOUNT_FILES = ("print-subscriptions.json", "shared_album_comments.json", "user-generated-memory-titles.json")

Key = tuple[str, str, str]  # a way of naming, a name, and Takeout's counter


class SidecarError(Exception):
    """Why a file is no sidecar, in words for whoever supplied it."""


@dataclass(frozen=True)
class Sidecar:
    path: str
    digest: str
    annotation: Annotation
    title: str = ""  # the photo's whole name, where Takeout has cut it
    hidden_in: str = ""  # where its owner had put the photo out of sight

    @property
    def is_takeout(self) -> bool:
        return self.path.lower().endswith(".json")

    @property
    def precedence(self) -> tuple[bool, bool, int, str]:
        """In rising order: Takeout's, a RAW's, a.xmp and a.jpg.xmp."""
        is_of_raw = _RAW.search(self.path.lower().removesuffix(".xmp"))
        return not self.is_takeout, not is_of_raw, len(self.path), self.path

    def beside(self, known: Annotation) -> Annotation:
        """Takeout's time is in UTC, so the camera's own date is the truer one if they are a day apart."""
        said = self.annotation
        if is_boilerplate(said.description, known.camera):
            said = replace(said, description="")
        are_days = self.is_takeout and len(said.date) == len(known.date) == len("2012-06-03")
        if are_days and abs((date.fromisoformat(said.date) - date.fromisoformat(known.date)).days) <= 1:
            said = replace(said, date="")
        return said


def read_sidecar(path: str, data: bytes) -> Sidecar | None:
    """None for Takeout's files about an album or the account. Places and people's names are never taken."""
    if len(data) > MAX_SIDECAR_BYTES:
        raise SidecarError(f"a sidecar may have {MAX_SIDECAR_BYTES // 2**20} MiB at most")
    digest = hashlib.sha256(data).hexdigest()
    if path.lower().endswith(".xmp"):
        if not (fields := fields_of_packet(data)):
            raise SidecarError("it holds no XMP, or is damaged")
        return Sidecar(path, digest, annotation_in(fields))
    if path.endswith(_ACCOUNT_FILES):
        return None
    try:
        record = json.loads(decoded(data))
    except (ValueError, RecursionError) as error:
        raise SidecarError(f"its JSON is damaged ({error})") from error
    if not isinstance(record, dict) or not record.keys() & {*_ALBUM_FIELDS, "photoTakenTime"}:
        raise SidecarError("it is JSON, but not Google Takeout's record of a photo")
    title = _text(record.get("title"))
    if not record.keys() & {"photoTakenTime", "creationTime"} and not re.search(r"\.[a-zA-Z]{3,4}$", title):
        return None
    hidden_in = next((place for flag, place in _OUT_OF_SIGHT.items() if record.get(flag)), "")
    annotation = Annotation(_text(record.get("description")), date=_day_taken(record))
    return Sidecar(path, digest, annotation, title, hidden_in)


def hiding_folder(path: str) -> str:
    """A Takeout comes in several zips, and the sidecar that says the same may be in another."""
    found = _OUT_OF_SIGHT_FOLDER.search(path)
    return found[1].lower() if found else ""


class Photos:
    """Pictures' digests by the names that their sidecars may have."""

    def __init__(self, pictures: Iterable[tuple[str, str]]) -> None:
        self._named: dict[tuple[Parts | None, Key], dict[str, str]] = defaultdict(dict)
        for path, digest in pictures:
            if parts := folded_parts(path):
                for key in _keys_of_photo(parts[-1]):
                    for folder in {parts[:-1], outside_archives(parts[:-1]), None}:
                        self._named[folder, key][digest] = parts[-1]

    def of(self, sidecar: Sidecar) -> tuple[set[str], bool]:
        """The pictures that it fits, and whether that is certain. One that came without a folder may be for any."""
        *above, name = folded_parts(sidecar.path)
        within = outside_archives(tuple(above))
        for folder in [tuple(above), within, *([] if within else [None])]:
            for key, *further in _keys_of_sidecar(name, sidecar.title.casefold()):
                own = self._named.get((folder, key), {})
                if len(own) > 1:
                    own = {digest: its for digest, its in own.items() if its == sidecar.title.casefold()} or own
                edited = [digest for each in further for digest in self._named.get((folder, each), {})]
                if own or edited:
                    # Only a.jpg and a.heic, side by side, are one shot.
                    is_one_shot = folder is not None and key[0] == "stem" and len(set(own.values())) == len(own)
                    return {*own, *edited}, len(own) <= 1 or is_one_shot
        return set(), False


def _keys_of_photo(name: str) -> Iterator[Key]:
    stem, suffix = PurePosixPath(name).stem, PurePosixPath(name).suffix
    plain, counter = _counted(stem)
    yield from [("name", name, ""), ("stem", stem, ""), ("cut", (plain + suffix)[:_TAKEOUT_NAME_LENGTH], counter)]
    if counter and len(plain) < _TAKEOUT_NAME_LENGTH:  # the brackets may be a part of its own name
        yield "cut", name[:_TAKEOUT_NAME_LENGTH], ""
    if _EDITED.search(stem):
        yield "edited", _EDITED.sub("", stem), ""


def _keys_of_sidecar(name: str, title: str) -> Iterator[list[Key]]:
    """The surest first, each with the key of the photo's edited version, which has no sidecar of its own."""
    base = name.rpartition(".")[0]
    if name.endswith(".xmp"):
        if not _RAW.search(base):  # some RAWs open as pictures, and must not keep the words from their JPEG
            yield [("name", base, "")]
        yield [("stem", _RAW.sub("", base), "")]
        return
    base, counter = _counted(base)
    start, dot, end = base.rpartition(".")
    if dot and _SUPPLEMENTAL.startswith(end):
        base = start
    is_cut = len(base) >= _TAKEOUT_NAME_LENGTH
    edited = "edited", PurePosixPath(title if is_cut else base).stem + counter, ""
    yield [("cut", base[:_TAKEOUT_NAME_LENGTH], counter), edited]
    yield [("stem", base + counter, "")]
    if is_cut:
        yield [("name", title, "")]


def _counted(text: str) -> tuple[str, str]:
    found = _COUNTED.fullmatch(text)
    return (found[1], found[2] or "") if found else (text, "")


def _text(value: Any) -> str:
    return clean(value) if isinstance(value, str) else ""


def _day_taken(record: dict[str, Any]) -> str:
    try:
        seconds = int(record["photoTakenTime"]["timestamp"])
        day = datetime.fromtimestamp(seconds, UTC).date()
    except (LookupError, TypeError, ValueError, OverflowError, OSError):
        return ""
    return day.isoformat() if seconds else ""
