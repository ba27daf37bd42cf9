"""The JSON API for making datasets, uploading to them and publishing them."""

from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Form, Router, Status, UploadedFile
from ninja.errors import HttpError

from kxsite.collections.api import WITHOUT_NUL, Limit, Offset, add_collection_routes
from kxsite.engine.formats.archives import is_os_junk
from rdfsearch import jobs
from rdfsearch.api.schemas import DatasetIn, DatasetState, FileOut, FileReport, FilesTaken
from rdfsearch.forms import validate_base
from rdfsearch.models import Dataset, SourceFile
from rdfsearch.services import datasets
from rdfsearch.services.builds import INDEX, class_choices
from rdfsearch.services.sources import intent_of, take_files

router = Router(tags=["curating datasets"])


def _details(dataset: Dataset) -> dict[str, Any]:
    index = INDEX.load(dataset)
    return {"type": index.scope.chosen if index else "", "types": class_choices(dataset)}


def _choose_class(dataset: Dataset, given: DatasetIn) -> None:
    if given.type is not None and given.type != dataset.wanted_class:
        if given.type not in class_choices(dataset):
            raise HttpError(422, "`type` must be one of the dataset's `types`.")
        datasets.choose_class(dataset, given.type)


add_collection_routes(router, Dataset, DatasetState, _details, DatasetIn, _choose_class)


@router.post("/{slug:slug}/files", response={202: FilesTaken})
def upload_files(
    request: HttpRequest,
    slug: str,
    upload: File[list[UploadedFile]],
    base: Annotated[str, Form(max_length=2000, pattern=WITHOUT_NUL)] = "",
    replace: Form[bool] = False,
    separate: Form[bool] = False,
) -> Status:
    """Add RDF or tables, also in archives. `base` resolves relative IRIs.

    A file that looks like a new version of a source stays `pending` until a curator has reviewed it. With `replace` it
    goes live as that version, and with `separate` as a file of its own.
    """
    dataset = get_object_or_404(Dataset, slug=slug)
    try:
        validate_base(base)
    except ValidationError as error:
        raise HttpError(422, " ".join(error.messages)) from error
    if replace and separate:
        raise HttpError(422, "Give `replace` or `separate`, not both.")
    files = [file for file in upload if not is_os_junk(file.name or "")]
    intake = take_files(dataset, files, base, intent_of(replace, separate))
    builds = jobs.BUILD.jobs(dataset)
    job = builds.last() if intake.added or intake.changed else builds.active().last()
    return Status(202, {"files": [*intake.added, *intake.changed, *intake.unchanged], "job": job})


@router.get("/{slug:slug}/files", response=list[FileOut])
def list_files(
    request: HttpRequest,
    slug: str,
    limit: Limit = 100,
    offset: Offset = 0,
) -> list[SourceFile]:
    """The newest first."""
    return list(get_object_or_404(Dataset, slug=slug).files.defer("notes", "previews")[offset : offset + limit])


@router.get("/{slug:slug}/files/{int:id}", response=FileReport)
def get_file_report(request: HttpRequest, slug: str, id: int) -> SourceFile:
    """What was repaired or skipped in a file, by line."""
    return get_object_or_404(SourceFile, dataset__slug=slug, pk=id)
