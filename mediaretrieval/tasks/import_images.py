"""Sorts an upload's files into pictures, sidecars and sheets, makes the renditions, and saves the images."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from kxsite.collections.turns import Turns
from kxsite.engine.batching import batches
from kxsite.engine.formats import originals
from kxsite.engine.formats.archives import Member, unpack
from kxsite.engine.formats.images import PictureError, decode, rendition
from kxsite.engine.formats.report import Note
from kxsite.engine.formats.table_reader import TABLE_SUFFIXES, TableError
from kxsite.engine.formats.text import clean
from kxsite.jobs.runner import Run
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.engine.images.likeness import Likeness
from mediaretrieval.engine.images.metadata import embedded
from mediaretrieval.engine.images.paths import Paths, could_be, match
from mediaretrieval.engine.images.pixels import pixel_digests
from mediaretrieval.engine.images.sheet import Annotated, read_sheet
from mediaretrieval.engine.images.sidecars import (
    SIDECAR_SUFFIXES,
    Photos,
    Sidecar,
    SidecarError,
    hiding_folder,
    read_sidecar,
)
from mediaretrieval.models import Item, Library, Upload
from mediaretrieval.services import fingerprints, outcomes, storage
from mediaretrieval.tasks.examine import examine
from mediaretrieval.tasks.save_images import Arrival, Said, Saver

ITEMS_PER_TRANSACTION = 100
READING_SHARE = 0.95


@dataclass
class Contents:
    arrivals: dict[str, Arrival] = field(default_factory=dict)
    said: dict[str, Said] = field(default_factory=lambda: defaultdict(Said))  # by digest, as are the arrivals
    sheets: list[tuple[str, list[Annotated]]] = field(default_factory=list)
    sidecars: list[Sidecar] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


def read(upload: Upload, progress: Callable[[float], None]) -> Contents:
    contents = Contents(notes=upload.report)
    for done, file in enumerate(upload.files):
        for member in unpack(_received(upload, file["digest"]), file["name"]):
            if isinstance(member, Note):
                contents.notes.append(member)
                continue
            try:
                if member.name.lower().endswith(SIDECAR_SUFFIXES):
                    contents.sidecars += filter(None, [read_sidecar(clean(member.name), member.data)])
                elif file["is_sheet"] or member.name.lower().endswith(TABLE_SUFFIXES):
                    _take_sheet(contents, member)
                else:
                    arrival = _take_picture(contents, member, upload)
                    contents.said[arrival.digest].annotations.append(Annotation(**file["typed"]))
            except (PictureError, SidecarError, TableError) as error:
                contents.notes.append(Note("skipped", clean(member.name), str(error)))
            progress((done + member.position) / len(upload.files))
    return contents


def import_images(run: Run, upload: Upload) -> list[Note]:
    run.progress("Reading images", 0)
    contents = read(upload, lambda done: run.progress("Reading images", READING_SHARE * done))
    if contents.sidecars or contents.sheets:
        places = _places(upload.library, contents)
        _add_what_sidecars_say(contents, places)
        _add_what_sheets_say(contents, places)
    # A copy of an unpublished photo must be known for one, even if the job that reads the earlier photos is behind.
    examine(run, upload.library, upload.library.items.unexamined().filter(published=False))
    _take_fingerprints_of_earlier(run, upload, contents.arrivals.values())
    saver, turns = Saver(upload, contents.arrivals, contents.said), Turns(upload.library, run.publishing)
    saved_earlier = outcomes.entries_done(upload)
    parts = list(batches((digest for digest in contents.said if digest not in saved_earlier), ITEMS_PER_TRANSACTION))
    for done, digests in enumerate(parts):
        run.progress("Saving", READING_SHARE + (1 - READING_SHARE) * done / len(parts))
        saver.prepare(digests)
        with turns.take():
            saver.save(digests)
    return contents.notes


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
        pixels = pixel_digests(member.data)
        if not (upload.folder / digest).exists():
            originals.store(upload.folder, member.name, io.BytesIO(member.data))
        side, at_size = max(picture.image.size), cache(partial(rendition, picture.image))  # a small one has only one
        renditions = {size: at_size(min(longest, side)) for size, longest in storage.RENDITIONS.items()}
        for size, data in renditions.items():
            (upload.folder / storage.rendition_name(digest, size)).write_bytes(data)
        likeness = Likeness.of(member.data, renditions["thumbnail"], (picture.width, picture.height))
        contents.arrivals[digest] = Arrival(
            digest, picture.width, picture.height, pixels, likeness, embedded(member.data)
        )
    contents.arrivals[digest].paths.append(clean(member.name))
    if folder := hiding_folder(member.name):
        _keep_out_of_sight(contents, clean(member.name), folder, [digest])
    return contents.arrivals[digest]


def _take_fingerprints_of_earlier(run: Run, upload: Upload, arrivals: Iterable[Arrival]) -> None:
    thumbnails = defaultdict(set)
    for arrival in arrivals:
        thumbnail = upload.folder / storage.rendition_name(arrival.digest, "thumbnail")
        thumbnails[tuple(sorted([arrival.width, arrival.height]))].add(thumbnail.stat().st_size)
    fingerprints.complete_images(upload.library, thumbnails, lambda: run.progress("Comparing images", READING_SHARE))


def _places(library: Library, contents: Contents) -> list[list[tuple[str, str]]]:
    """The path and digest of this upload's images, and then of earlier ones, which a row or a sidecar may be about."""
    earlier = library.items.filter(kind=Item.Kind.IMAGE).values_list("name", "imported", "digest").iterator()
    return [
        [(path, arrival.digest) for arrival in contents.arrivals.values() for path in arrival.paths],
        [(path, digest) for name, imported, digest in earlier for path in imported.get("paths", [name])],
    ]


def _add_what_sidecars_say(contents: Contents, pictures: list[list[tuple[str, str]]]) -> None:
    places = list(map(Photos, pictures)) if contents.sidecars else []
    for sidecar in contents.sidecars:
        digests, is_certain = next(
            filter(lambda found: found[0], (place.of(sidecar) for place in places)), (set(), False)
        )
        if is_certain:
            for digest in sorted(digests):
                contents.said[digest].sidecars.append(sidecar)
        elif digests:
            message = f"{len(digests)} different images fit this sidecar; upload it in its folder"
            contents.notes.append(Note("skipped", sidecar.path, message))
        else:
            message = "there is no image for this sidecar; upload it with its image, or after it"
            contents.notes.append(Note("skipped", sidecar.path, message))
        if sidecar.hidden_in and digests:
            _keep_out_of_sight(contents, sidecar.path, sidecar.hidden_in, sorted(digests))


def _keep_out_of_sight(contents: Contents, path: str, place: str, digests: list[str]) -> None:
    if not all(contents.said[digest].withheld_by for digest in digests):
        contents.notes.append(Note("repaired", path, f"the photo was in Google Photos' {place}, so it is unpublished"))
    for digest in digests:
        contents.said[digest].withheld_by = "Google Takeout"


def _add_what_sheets_say(contents: Contents, pictures: list[list[tuple[str, str]]]) -> None:
    places = list(map(Paths, pictures)) if contents.sheets else []
    for sheet, rows in contents.sheets:
        for row, found in zip(rows, match(sheet, rows, places), strict=True):
            if isinstance(found, Note):
                doubtful = could_be(row, sheet, places) if row.is_withheld else set()
                held = "; it says “not published”, so every image that it may mean is unpublished" if doubtful else ""
                contents.notes.append(replace(found, message=found.message + held))
                for digest in doubtful:
                    contents.said[digest].withheld_by = "a sheet"
            else:
                said = contents.said[found]
                said.annotations.append(row.annotation)
                said.complete |= row.complete
                if row.is_withheld:
                    said.withheld_by = "a sheet"
