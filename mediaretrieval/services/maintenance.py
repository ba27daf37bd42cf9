"""What happens to libraries when the site starts, and every hour after. See `AppMaintenance`."""

import csv
import io
from collections.abc import Iterator
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings
from django.db import transaction

from kxsite.engine.orphans import orphans_in, remove_older
from mediaretrieval import jobs
from mediaretrieval.engine import baps
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.models import Library
from mediaretrieval.services import libraries, storage, uploads
from mediaretrieval.services.builds import INDEX
from mediaretrieval.services.edits.writing import pending
from mediaretrieval.services.snapshot import texts_of

# Lists the samples in scikit-image's wheel that its documentation calls CC0 or public domain.
DEMO_SHEET = Path(__file__).parents[1] / "demo" / "images.csv"
DEMO_PAGES = Path(__file__).parents[1] / "demo" / "pages"


def catch_up(library: Library) -> None:
    """Blocks, photos' details or an index of the current version, or vectors that could not be had."""
    if library.items.unexamined().exists():
        jobs.EXAMINE.enqueue(library)
    if library.items.filter(extraction__version__lt=baps.VERSION).exists():
        jobs.EXTRACT.enqueue(library)
    if INDEX.is_outdated(library) or (settings.PRETRAINED and library.awaiting_vectors):
        libraries.changed(library)
    elif library.build_revision < library.revision:
        jobs.INDEX.enqueue(library)


def remove_orphans(library: Library, before: datetime) -> None:
    INDEX.remove_orphans(library, before)
    unread = {key.hex for key in library.uploads.filter(is_read=False).values_list("key", flat=True)}
    remove_older(orphans_in(library.folder / "incoming", unread), before)
    storage.remove_orphans(library, before)


def vector_keys(library: Library) -> set[str]:
    """An unpublished picture keeps its vector, which is slow to make."""
    return {*(key for key, _, _ in texts_of(library)), *library.items.values_list("digest", flat=True)}


def resume(library: Library, before: datetime) -> None:
    if pending(library).exists():
        jobs.FINISH_EDITS.enqueue(library)
    for upload in library.uploads.filter(is_read=False, created_at__lt=before):
        if not uploads.import_jobs(upload).exists():
            jobs.IMPORT.enqueue(upload)


@transaction.atomic
def load_demo() -> None:
    about = "Public-domain pictures from scikit-image. Their descriptions and tags, and the pages, are model-written."
    library, is_new = Library.objects.get_or_create(
        slug="samples", defaults={"title": "Pictures and pages (sample)", "description": about, "is_public": True}
    )
    if not is_new:
        return
    jobs.IMPORT.enqueue(uploads.receive_pages(library, map(_sent, sorted(DEMO_PAGES.iterdir())), "", Annotation()))
    if (package := find_spec("skimage")) and package.origin:
        jobs.IMPORT.enqueue(uploads.receive(library, _samples(Path(package.origin).parent / "data"), Annotation()))


def _samples(folder: Path) -> Iterator[uploads.IncomingFile]:
    with DEMO_SHEET.open(encoding="utf-8", newline="") as sheet:
        names = [row["file"] for row in csv.DictReader(sheet)]
    return map(_sent, filter(Path.exists, [*(folder / name for name in names), DEMO_SHEET]))


def _sent(path: Path) -> uploads.IncomingFile:
    return uploads.IncomingFile(path.name, io.BytesIO(path.read_bytes()))
