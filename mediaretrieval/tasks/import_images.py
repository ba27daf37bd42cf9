"""Sorts an upload's files into pictures and sheets, makes the renditions, and saves the images."""

import io
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from kxsite.engine.formats import originals
from kxsite.engine.formats.archives import Member, unpack
from kxsite.engine.formats.images import PictureError, decode, rendition
from kxsite.engine.formats.report import Note
from kxsite.engine.formats.table_reader import TableError
from kxsite.jobs.runner import Run
from mediaretrieval.engine.images.annotation import Annotation, clean
from mediaretrieval.engine.images.metadata import embedded
from mediaretrieval.engine.images.paths import Paths, match
from mediaretrieval.engine.images.sheet import Annotated, read_sheet
from mediaretrieval.models import Item, Library, Upload
from mediaretrieval.services import deletion, libraries, storage
from mediaretrieval.services.annotations import annotate_again, layered, notes_on_private_tags
from mediaretrieval.services.turns import Turns, batches

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")

ITEMS_PER_TRANSACTION = 100
READING_SHARE = 0.95
ANNOTATION_FIELDS = ["description", "tags", "credit", "licence"]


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


def import_images(run: Run, upload: Upload) -> list[Note]:
    run.progress("Reading images", 0)
    contents = read(upload, lambda done: run.progress("Reading images", READING_SHARE * done))
    saver = _Saver(upload, contents, _all_that_is_said(upload.library, contents))
    turns = Turns(upload.library, run.publishing)
    for done, digests in enumerate(batches(saver.said, ITEMS_PER_TRANSACTION)):
        run.progress("Saving", READING_SHARE + (1 - READING_SHARE) * done * ITEMS_PER_TRANSACTION / len(saver.said))
        with turns.take():
            saver.save(digests)
    return contents.notes + saver.notes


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


def _all_that_is_said(library: Library, contents: Contents) -> dict[str, list[Annotation]]:
    """By digest. A sheet's row may also be about an image of an earlier upload."""
    said = defaultdict(list, {digest: arrival.said for digest, arrival in contents.arrivals.items()})
    if not contents.sheets:
        return said
    earlier = library.items.filter(kind=Item.Kind.IMAGE).values_list("name", "imported", "digest").iterator()
    places = [
        Paths((path, arrival.digest) for arrival in contents.arrivals.values() for path in arrival.paths),
        Paths((path, digest) for name, imported, digest in earlier for path in imported.get("paths", [name])),
    ]
    for sheet, rows in contents.sheets:
        for found in match(sheet, rows, places):
            if isinstance(found, Note):
                contents.notes.append(found)
            else:
                said[found[0]].append(found[1])
    return said


@dataclass
class _Saver:
    upload: Upload
    contents: Contents
    said: dict[str, list[Annotation]]
    notes: list[Note] = field(default_factory=list)

    def save(self, digests: list[str]) -> None:
        library = self.upload.library
        deletion.make_room(library, digests)
        # To give them in order, SQLite would read the whole library rather than use the index of digests.
        known = {item.digest: item for item in library.items.select_for_update().filter(digest__in=digests).order_by()}
        arrivals = [self.contents.arrivals[digest] for digest in digests if digest in self.contents.arrivals]
        for arrival in arrivals:
            storage.move_in(library, self.upload.folder, arrival.digest)
        new = [self._new_item(arrival) for arrival in arrivals if arrival.digest not in known]
        updated = [digest for digest in digests if digest in known and self._update(known[digest])]
        Item.objects.bulk_create(new)
        Item.objects.bulk_update(known.values(), [*ANNOTATION_FIELDS, "imported"])
        self.upload.added += len(new)
        self.upload.updated += len(updated)
        self.upload.unchanged += len(known) - len(updated)
        if new or updated:
            libraries.changed(library)

    def _new_item(self, arrival: Arrival) -> Item:
        annotation = asdict(layered(arrival.embedded, self.said[arrival.digest], Annotation(**self.upload.for_all)))
        item = Item(
            library=self.upload.library,
            name=arrival.paths[0].rpartition("/")[2],
            digest=arrival.digest,
            width=arrival.width,
            height=arrival.height,
            published=self.upload.publish,
            imported={"annotation": annotation, "paths": arrival.paths[:1]},
            **annotation,
        )
        self._add_paths(item, arrival)
        said = [arrival.embedded, *self.said[arrival.digest], Annotation(**self.upload.for_all)]
        self.notes += notes_on_private_tags(item.name, said)
        return item

    def _update(self, item: Item) -> bool:
        before = [getattr(item, name) for name in ANNOTATION_FIELDS]
        self.notes += annotate_again(item, self.said[item.digest], Annotation(**self.upload.for_all))
        if arrival := self.contents.arrivals.get(item.digest):
            self._add_paths(item, arrival)
        return before != [getattr(item, name) for name in ANNOTATION_FIELDS]

    def _add_paths(self, item: Item, arrival: Arrival) -> None:
        paths = item.imported.setdefault("paths", [])
        for path in dict.fromkeys(arrival.paths):
            if path in paths:
                continue
            paths.append(path)
            if path.rpartition("/")[2] != item.name:
                self.notes.append(
                    Note("repaired", path, f"it has the same bytes as {item.name}, so they are one image")
                )
