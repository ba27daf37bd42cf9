"""The JSON API for making libraries, uploading to them and publishing them."""

from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile
from ninja.errors import HttpError

from kxsite import schemas
from kxsite.jobs.api import JobOut
from kxsite.jobs.models import Job
from kxsite.tokens.auth import CURATOR
from mediaretrieval import browsing, curating
from mediaretrieval.forms import MAX_ADDRESSES_TEXT, annotation_of
from mediaretrieval.importing import receiving
from mediaretrieval.models import Item, Library, Upload

router = Router(tags=["curating libraries"], auth=CURATOR)

Files = Annotated[list[UploadedFile], File(default_factory=list)]


class LibraryState(schemas.CollectionOut):
    images: int
    pages: int
    held_back: int
    without_content: int = Field(description="Pages that are still to be fetched, or could not be had.")


class ItemsIn(Schema):
    tags: str = Field("", max_length=2000, description='For all of them, such as: tower, "Paris, France"')
    hold_back: bool = Field(False, description="Leave the new items unpublished.")


class ImagesIn(ItemsIn):
    description: str = Field("", max_length=2000, description="For all of them.")
    credit: str = Field("", max_length=500, description="For images that name none of their own.")
    licence: str = Field("", max_length=500)


class PagesIn(ItemsIn):
    addresses: str = Field(
        "", max_length=MAX_ADDRESSES_TEXT, pattern=schemas.WITHOUT_NUL, description="To fetch, one on each line."
    )


class UploadOut(Schema):
    id: int
    title: str
    is_read: bool
    added: int
    updated: int
    unchanged: int
    notes: list[schemas.NoteOut]
    job: JobOut | None = Field(description="Reads the files. Fetching, indexing and clustering are further jobs.")

    @staticmethod
    def resolve_job(upload: Upload) -> Job | None:
        imports = Job.objects.filter(subject=upload.library.job_subject, kind=curating.IMPORT_JOB)
        return imports.filter(arguments__upload=upload.pk).last()


class ProblemOut(Schema):
    id: int
    name: str
    submitted: str = Field(description="Its address, unless it came as a file.")
    status: Item.Status
    problem: str


@router.put("/{slug:slug}", response={200: LibraryState, 201: LibraryState})
def create_library(request: HttpRequest, slug: str, given: schemas.CollectionIn | None = None) -> Status:
    """Make a library, private unless `public` is given. If it exists, it keeps its content and takes the fields."""
    library, is_new = schemas.get_or_create(Library, slug)
    return Status(201 if is_new else 200, _changed(library, given or schemas.CollectionIn()))


@router.get("/{slug:slug}", response=LibraryState)
def get_library(request: HttpRequest, slug: str) -> dict[str, Any]:
    """Its size and its jobs. An upload has been worked through once `busy` is false."""
    return _state(get_object_or_404(Library, slug=slug))


@router.patch("/{slug:slug}", response=LibraryState)
def change_library(request: HttpRequest, slug: str, given: schemas.CollectionIn) -> dict[str, Any]:
    """Publish, unpublish or rename."""
    return _changed(get_object_or_404(Library, slug=slug), given)


@router.delete("/{slug:slug}", response={204: None})
def delete_library(request: HttpRequest, slug: str) -> Status:
    """Delete it with its items and edits. This cannot be undone."""
    curating.delete_library(get_object_or_404(Library, slug=slug))
    return Status(204, None)


@router.post("/{slug:slug}/uploads/images", response={202: UploadOut})
def upload_images(request: HttpRequest, slug: str, given: Form[ImagesIn], upload: Files, metadata: Files) -> Status:
    """Add images, also in archives. `metadata` is a table of file, description, tags, credit and licence."""
    library = get_object_or_404(Library, slug=slug)
    if not (sent := _sent(upload) + _sent(metadata, is_sheet=True)):
        raise HttpError(422, "Send at least one file, as `upload` or `metadata`.")
    return _queued(receiving.receive(library, sent, annotation_of(given.dict()), not given.hold_back))


@router.post("/{slug:slug}/uploads/pages", response={202: UploadOut})
def upload_pages(request: HttpRequest, slug: str, given: Form[PagesIn], upload: Files) -> Status:
    """Add saved pages, bookmark exports, or addresses to fetch."""
    library = get_object_or_404(Library, slug=slug)
    if not upload and not given.addresses.strip():
        raise HttpError(422, "Send a file as `upload`, or `addresses`.")
    for_all = annotation_of(given.dict())
    return _queued(receiving.receive_pages(library, _sent(upload), given.addresses, for_all, not given.hold_back))


@router.get("/{slug:slug}/uploads/{int:id}", response=UploadOut)
def get_upload_report(request: HttpRequest, slug: str, id: int) -> Upload:
    """What an upload added, and what was repaired or skipped."""
    return get_object_or_404(Upload, library__slug=slug, pk=id)


@router.get("/{slug:slug}/without-content", response=list[ProblemOut])
def list_pages_without_content(
    request: HttpRequest,
    slug: str,
    limit: Annotated[int, Query(ge=0, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0, le=2**31)] = 0,
) -> list[Item]:
    """The pages that are still to be fetched or could not be had, each with the cause."""
    return list(get_object_or_404(Library, slug=slug).items.without_content()[offset : offset + limit])


def _sent(files: list[UploadedFile], is_sheet: bool = False) -> list[receiving.Sent]:
    return [receiving.Sent(file.name or "", file, is_sheet=is_sheet) for file in files]


def _queued(upload: Upload) -> Status:
    receiving.queue_import(upload)
    return Status(202, upload)


def _changed(library: Library, given: schemas.CollectionIn) -> dict[str, Any]:
    Library.objects.filter(pk=library.pk).update(**given.about())
    if given.public is not None:
        curating.set_public(library, given.public)
    return _state(library)


def _state(library: Library) -> dict[str, Any]:
    return {
        **schemas.state_of(library),
        **vars(browsing.holdings(browsing.shown(library))),
        "held_back": library.items.filter(published=False).count(),
        "without_content": library.items.without_content().count(),
    }
