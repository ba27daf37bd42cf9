"""Take an upload's files in, unread, so that the request can end and a job can do the rest."""

import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import IO

from django.db import transaction

from kxsite.collections.turns import Turns
from kxsite.engine.batching import batches
from kxsite.engine.formats import originals
from kxsite.jobs.models import JobQuerySet
from mediaretrieval import jobs
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.models import Item, Library, Upload
from mediaretrieval.services import libraries


@dataclass(frozen=True)
class IncomingFile:
    path: str
    content: IO[bytes]
    typed: Annotation = field(default_factory=Annotation)
    is_sheet: bool = False  # whatever its name ends in


def receive(library: Library, files: Iterable[IncomingFile], for_all: Annotation, publish: bool = True) -> Upload:
    return _store(Upload(library=library, for_all=asdict(for_all), publish=publish), files)


def receive_pages(
    library: Library, files: Iterable[IncomingFile], addresses: str, for_all: Annotation, publish: bool = True
) -> Upload:
    upload = Upload(library=library, kind=Item.Kind.PAGE, addresses=addresses, for_all=asdict(for_all), publish=publish)
    return _store(upload, files)


def _store(upload: Upload, files: Iterable[IncomingFile]) -> Upload:
    folder = upload.folder
    try:
        for file in files:
            stored = originals.store(folder, file.path, file.content, durably=False)
            upload.files.append(
                {"name": stored.name, "digest": stored.digest, "typed": asdict(file.typed), "is_sheet": file.is_sheet}
            )
        originals.sync(folder / file["digest"] for file in upload.files)
        upload.title = _title(upload)
        upload.save()
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return upload


def _title(upload: Upload) -> str:
    files = upload.files[0]["name"] if len(upload.files) == 1 else f"{len(upload.files):,} files"
    if not upload.addresses:
        return files
    return f"{files} and web addresses" if upload.files else "web addresses"


def import_jobs(upload: Upload) -> JobQuerySet:
    return jobs.IMPORT.jobs(upload).filter(arguments__upload=upload.pk)


def discard(upload: Upload) -> None:
    """Drop an upload that has not been read to its end. What it has added so far stays."""
    import_jobs(upload).cancel()
    folder, turns = upload.folder, Turns(upload.library)
    for batch in batches(list(Item.objects.filter(last_upload=upload).values_list("pk", flat=True))):
        with turns.take():
            Item.objects.filter(pk__in=batch).update(last_upload=None)
    upload.delete()
    libraries.queue_indexing_if_due(upload.library)  # an import that was killed has not
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))
