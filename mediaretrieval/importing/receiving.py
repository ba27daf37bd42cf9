"""Take an upload's files in, unread, so that the request can end and a job can do the rest."""

import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import IO

from django.db import transaction

from kxsite.files import originals
from kxsite.jobs.models import Job
from kxsite.jobs.queue import enqueue
from mediaretrieval.curating import IMPORT_JOB
from mediaretrieval.images.annotation import Annotation
from mediaretrieval.models import Library, Upload


@dataclass(frozen=True)
class Sent:
    path: str
    content: IO[bytes]
    typed: Annotation = field(default_factory=Annotation)
    is_sheet: bool = False  # whatever its name ends in


def receive(library: Library, files: Iterable[Sent], for_all: Annotation, publish: bool = True) -> Upload:
    upload = Upload(library=library, for_all=asdict(for_all), publish=publish)
    try:
        for file in files:
            stored = originals.store(upload.folder, file.path, file.content)
            upload.files.append(
                {"name": stored.name, "digest": stored.digest, "typed": asdict(file.typed), "is_sheet": file.is_sheet}
            )
        upload.title = upload.files[0]["name"] if len(upload.files) == 1 else f"{len(upload.files):,} files"
        upload.save()
    except BaseException:
        shutil.rmtree(upload.folder, ignore_errors=True)
        raise
    return upload


def queue_import(upload: Upload) -> None:
    enqueue(IMPORT_JOB, upload.library.job_subject, f"Import {upload}"[:200], {"upload": upload.pk})


@transaction.atomic
def discard(upload: Upload) -> None:
    """Drop an upload that has not been read to its end. What it has added so far stays."""
    Job.objects.filter(kind=IMPORT_JOB, arguments__upload=upload.pk).cancel()
    folder = upload.folder
    upload.delete()
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))
