"""The job that turns an upload into items. Run again after a crash, it adds nothing twice."""

import time
from collections import defaultdict
from dataclasses import asdict, dataclass, field

from kxsite.files.report import Note
from kxsite.jobs.running import Run
from mediaretrieval import curating, storage
from mediaretrieval.images.annotation import Annotation
from mediaretrieval.importing import receiving
from mediaretrieval.importing.annotating import annotate_again, layered
from mediaretrieval.importing.matching import Paths, match
from mediaretrieval.importing.reading import Arrival, Contents, read
from mediaretrieval.models import Item, Library, Upload

ITEMS_A_TRANSACTION = 200
PAUSE_SHARE = 0.25  # of a transaction's time. SQLite's other writers poll, and would never find the database free.
READING_SHARE = 0.95
ANNOTATION_FIELDS = ["description", "tags", "credit", "licence"]


def import_upload(run: Run, upload: Upload) -> None:
    if not upload.is_read:
        run.progress("Reading images", 0)
        contents = read(upload, lambda done: run.progress("Reading images", READING_SHARE * done))
        saver = _Saver(upload, contents, _all_that_is_said(upload.library, contents))
        digests = list(saver.said)
        for start in range(0, len(digests), ITEMS_A_TRANSACTION):
            run.progress("Saving", READING_SHARE + (1 - READING_SHARE) * start / len(digests))
            with run.publishing():
                began = time.monotonic()
                saver.save(digests[start : start + ITEMS_A_TRANSACTION])
            time.sleep(PAUSE_SHARE * (time.monotonic() - began))
        with run.publishing():
            receiving.mark_read(upload, contents.notes + saver.notes)
    receiving.close(upload)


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
        Library.objects.select_for_update().get(pk=library.pk)  # a command may import the same bytes meanwhile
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
        if updated:
            curating.changed(library)
        elif new:  # these withdraw nothing, and `changed` would go through the whole library for each batch
            curating.revise(library)
            curating.queue_indexing(library)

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
