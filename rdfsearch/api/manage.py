"""The JSON API for making datasets, uploading to them and publishing them."""

from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, Status, UploadedFile
from ninja.errors import HttpError

from kxsite.collections import api
from kxsite.collections.deletion import delete_collection
from kxsite.engine.formats.archives import is_os_junk
from kxsite.tokens.auth import CURATOR
from rdfsearch import jobs
from rdfsearch.api.schemas import DatasetIn, DatasetState, FileOut, FileReport, FilesTaken
from rdfsearch.forms import validate_base
from rdfsearch.models import Dataset, SourceFile
from rdfsearch.services import datasets
from rdfsearch.services.builds import INDEX, class_choices
from rdfsearch.services.sources import take_files

router = Router(tags=["curating datasets"], auth=CURATOR)


@router.put("/{slug:slug}", response={200: DatasetState, 201: DatasetState})
def create_dataset(request: HttpRequest, slug: str, given: api.CollectionIn | None = None) -> Status:
    """Make a dataset, private unless `public` is given. If it exists, it keeps its content and takes the fields."""
    dataset, is_new = api.get_or_create(Dataset, slug)
    _change(dataset, given or api.CollectionIn())
    return Status(201 if is_new else 200, _state(dataset))


@router.get("/{slug:slug}", response=DatasetState)
def get_dataset(request: HttpRequest, slug: str) -> dict[str, Any]:
    """Its size and its jobs. An upload has been worked through once `busy` is false."""
    return _state(get_object_or_404(Dataset, slug=slug))


@router.patch("/{slug:slug}", response=DatasetState)
def change_dataset(request: HttpRequest, slug: str, given: DatasetIn) -> dict[str, Any]:
    """Publish, unpublish, rename, or choose the class to search."""
    dataset = get_object_or_404(Dataset, slug=slug)
    if given.type is not None and given.type != dataset.wanted_class:
        if given.type not in class_choices(dataset):
            raise HttpError(422, "`type` must be one of the dataset's `types`.")
        datasets.choose_class(dataset, given.type)
    _change(dataset, given)
    return _state(dataset)


@router.delete("/{slug:slug}", response={204: None})
def delete_dataset(request: HttpRequest, slug: str) -> Status:
    """Delete it with its files and edits. This cannot be undone."""
    delete_collection(get_object_or_404(Dataset, slug=slug))
    return Status(204, None)


@router.post("/{slug:slug}/files", response={202: FilesTaken})
def upload_files(
    request: HttpRequest,
    slug: str,
    upload: File[list[UploadedFile]],
    base: Annotated[str, Form(max_length=2000, pattern=api.WITHOUT_NUL)] = "",
    replace: Form[bool] = False,
) -> Status:
    """Add RDF or tables, also in archives. `base` resolves relative IRIs; `replace` retires files of the same name."""
    dataset = get_object_or_404(Dataset, slug=slug)
    try:
        validate_base(base)
    except ValidationError as error:
        raise HttpError(422, " ".join(error.messages)) from error
    intake = take_files(dataset, [file for file in upload if not is_os_junk(file.name or "")], base, replace)
    builds = jobs.BUILD.jobs(dataset)
    job = builds.last() if intake.added or intake.changed else builds.active().last()
    return Status(202, {"files": [*intake.added, *intake.changed, *intake.unchanged], "job": job})


@router.get("/{slug:slug}/files", response=list[FileOut])
def list_files(
    request: HttpRequest,
    slug: str,
    limit: Annotated[int, Query(ge=0, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0, le=2**31)] = 0,
) -> list[SourceFile]:
    """The newest first."""
    return list(get_object_or_404(Dataset, slug=slug).sources.defer("notes")[offset : offset + limit])


@router.get("/{slug:slug}/files/{int:id}", response=FileReport)
def get_file_report(request: HttpRequest, slug: str, id: int) -> SourceFile:
    """What was repaired or skipped in a file, by line."""
    return get_object_or_404(SourceFile, dataset__slug=slug, pk=id)


def _change(dataset: Dataset, given: api.CollectionIn) -> None:
    dataset.row.update(**given.about())
    if given.public is not None:
        dataset.set_public(given.public)


def _state(dataset: Dataset) -> dict[str, Any]:
    state = api.state_of(dataset)
    index = INDEX.load(dataset)
    return state | {"type": index.scope.chosen if index else "", "types": class_choices(dataset)}
