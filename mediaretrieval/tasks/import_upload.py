"""The job that reads an upload of images or of pages, and leaves its report in its place."""

import shutil
from dataclasses import asdict

from kxsite.collections.first_upload import NothingLoadedError
from kxsite.engine.formats.report import Note, capped, skipped_first
from kxsite.jobs.runner import Run
from mediaretrieval import jobs
from mediaretrieval.models import Item, Upload
from mediaretrieval.services import outcomes
from mediaretrieval.tasks.import_images import import_images
from mediaretrieval.tasks.import_pages import import_pages

MAX_NOTES = 20_000


def import_upload(run: Run, upload: Upload) -> None:
    """Run again after a crash, it adds nothing twice, and reports what both runs did."""
    if not upload.is_read:
        is_of_pages = upload.kind == Item.Kind.PAGE
        notes = (import_pages if is_of_pages else import_images)(run, upload)
        notes += outcomes.tally(upload)
        with run.publishing():
            _mark_read(upload, notes)
            if is_of_pages and upload.library.items.filter(status=Item.Status.WAITING).exists():
                jobs.FETCH.enqueue(upload.library)
    shutil.rmtree(upload.folder, ignore_errors=True)
    if not upload.added + upload.updated + upload.unchanged:
        raise NothingLoadedError(upload.report or [f"The upload holds no {upload.kind}s."])


def _mark_read(upload: Upload, notes: list[Note]) -> None:
    upload.notes = [asdict(note) for note in capped(skipped_first(notes), MAX_NOTES, str(upload))]
    upload.is_read, upload.files, upload.addresses, upload.for_all = True, [], "", {}
    upload.save(force_update=True)
    upload.outcomes.all().delete()
