"""Sort an upload's files into pictures and sheets, and make the pictures' renditions beside them."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from kxsite.files import originals
from kxsite.files.pictures import PictureError, decode, rendition
from kxsite.files.report import Note
from kxsite.files.tables import TableError
from kxsite.files.unpacking import Member, unpack
from mediaretrieval import storage
from mediaretrieval.images.annotation import Annotation, clean
from mediaretrieval.images.metadata import embedded
from mediaretrieval.images.sheet import Annotated, read_sheet
from mediaretrieval.models import Upload

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")


@dataclass
class Arrival:
    """One picture, under every path that its bytes came by, with all that was said about it."""

    digest: str
    width: int
    height: int
    embedded: Annotation
    paths: list[str] = field(default_factory=list)
    said: list[Annotation] = field(default_factory=list)


@dataclass
class Contents:
    arrivals: dict[str, Arrival] = field(default_factory=dict)
    sheets: list[tuple[str, list[Annotated]]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


def read(upload: Upload, progress: Callable[[float], None]) -> Contents:
    contents = Contents(notes=upload.report)
    for done, file in enumerate(upload.files):
        for member in unpack(_received(upload, file["digest"]), file["name"]):
            if isinstance(member, Note):
                contents.notes.append(member)
                continue
            try:
                if file["is_sheet"] or member.name.lower().endswith(SHEET_SUFFIXES):
                    _take_sheet(contents, member)
                else:
                    _take_picture(contents, member, upload).said.append(Annotation(**file["typed"]))
            except (PictureError, TableError) as error:
                contents.notes.append(Note("skipped", clean(member.name), str(error)))
            progress((done + member.position) / len(upload.files))
    return contents


def _received(upload: Upload, digest: str) -> Path:
    """An interrupted run may already have moved the file to its place in the library."""
    waiting = upload.folder / digest
    return waiting if waiting.exists() else storage.original_path(upload.library, digest)


def _take_sheet(contents: Contents, member: Member) -> None:
    sheet = read_sheet(clean(member.name), member.data)
    contents.sheets.append((clean(member.name), sheet.rows))
    contents.notes += sheet.notes


def _take_picture(contents: Contents, member: Member, upload: Upload) -> Arrival:
    digest = storage.digest_of(member.data)
    if digest not in contents.arrivals:
        picture = decode(member.data, max(storage.RENDITIONS.values()))
        if not (upload.folder / digest).exists():
            originals.store(upload.folder, member.name, io.BytesIO(member.data))
        for size, longest in storage.RENDITIONS.items():
            (upload.folder / storage.rendition_name(digest, size)).write_bytes(rendition(picture.image, longest))
        contents.arrivals[digest] = Arrival(digest, picture.width, picture.height, embedded(member.data))
    contents.arrivals[digest].paths.append(clean(member.name))
    return contents.arrivals[digest]
