"""The job that gives the photos of earlier releases their date and camera, and finds the copies among them."""

from django.db.models import QuerySet

from kxsite.collections.turns import Turns
from kxsite.engine.batching import batches
from kxsite.engine.formats.images import PictureError
from kxsite.jobs.runner import Run
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.engine.images.likeness import Likeness
from mediaretrieval.engine.images.metadata import embedded
from mediaretrieval.models import Item, Library
from mediaretrieval.services import libraries, storage
from mediaretrieval.services.annotations import fill_gaps
from mediaretrieval.services.copy_finder import CopyFinder, items_by_digest

ITEMS_PER_TRANSACTION = 100


def examine_photos(run: Run, library: Library) -> None:
    with libraries.indexing_afterwards(library):
        examine(run, library, library.items.unexamined())


def examine(run: Run, library: Library, photos: QuerySet[Item]) -> None:
    parts = list(batches(photos.values_list("digest", "width", "height"), ITEMS_PER_TRANSACTION))
    finder, turns = CopyFinder(library), Turns(library, run.publishing)
    for done, part in enumerate(parts):
        run.progress("Reading the originals", done / len(parts))
        said, likenesses = {}, {}
        for digest, width, height in part:
            said[digest], likenesses[digest] = _read(library, digest, (width, height))
        finder.find(likenesses)
        with turns.take():
            for digest, item in items_by_digest(library, said).items():
                fill_gaps(item, said[digest])
                item.imported["moment"] = likenesses[digest].moment
                item.save(update_fields=["date", "camera", "imported"])
            finder.record(likenesses, finder.find(likenesses))
            library.revise()


def _read(library: Library, digest: str, size: tuple[int, int]) -> tuple[Annotation, Likeness]:
    try:
        data = storage.original_path(library, digest).read_bytes()
        return embedded(data), Likeness.of(
            data, storage.rendition_path(library, digest, "thumbnail").read_bytes(), size
        )
    except (OSError, PictureError):  # deleted meanwhile, or damaged on the disk
        return Annotation(), Likeness(size)
