"""The JSON API for making libraries, uploading to them and publishing them."""

from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, Status, UploadedFile
from ninja.errors import HttpError

from kxsite.collections import api
from kxsite.collections.deletion import delete_collection
from kxsite.tokens.auth import CURATOR
from mediaretrieval import jobs
from mediaretrieval.api.schemas import ImagesIn, LibraryState, PagesIn, ProblemOut, UploadOut
from mediaretrieval.forms import annotation_of
from mediaretrieval.models import Item, Library, Upload
from mediaretrieval.services import browse, uploads

router = Router(tags=["curating libraries"], auth=CURATOR)

Files = Annotated[list[UploadedFile], File(default_factory=list)]


@router.put("/{slug:slug}", response={200: LibraryState, 201: LibraryState})
def create_library(request: HttpRequest, slug: str, given: api.CollectionIn | None = None) -> Status:
    """Make a library, private unless `public` is given. If it exists, it keeps its content and takes the fields."""
    library, is_new = api.get_or_create(Library, slug)
    return Status(201 if is_new else 200, _changed(library, given or api.CollectionIn()))


@router.get("/{slug:slug}", response=LibraryState)
def get_library(request: HttpRequest, slug: str) -> dict[str, Any]:
    """Its size and its jobs. An upload has been worked through once `busy` is false."""
    return _state(get_object_or_404(Library, slug=slug))


@router.patch("/{slug:slug}", response=LibraryState)
def change_library(request: HttpRequest, slug: str, given: api.CollectionIn) -> dict[str, Any]:
    """Publish, unpublish or rename."""
    return _changed(get_object_or_404(Library, slug=slug), given)


@router.delete("/{slug:slug}", response={204: None})
def delete_library(request: HttpRequest, slug: str) -> Status:
    """Delete it with its items and edits. This cannot be undone."""
    delete_collection(get_object_or_404(Library, slug=slug))
    return Status(204, None)


@router.post("/{slug:slug}/uploads/images", response={202: UploadOut})
def upload_images(request: HttpRequest, slug: str, given: Form[ImagesIn], upload: Files, metadata: Files) -> Status:
    """Add images, also in archives. `metadata` is a table of file, description, tags, credit and licence."""
    library = get_object_or_404(Library, slug=slug)
    if not (sent := _sent(upload) + _sent(metadata, is_sheet=True)):
        raise HttpError(422, "Send at least one file, as `upload` or `metadata`.")
    return _queued(uploads.receive(library, sent, annotation_of(given.dict()), not given.hold_back))


@router.post("/{slug:slug}/uploads/pages", response={202: UploadOut})
def upload_pages(request: HttpRequest, slug: str, given: Form[PagesIn], upload: Files) -> Status:
    """Add saved pages, bookmark exports, or addresses to fetch."""
    library = get_object_or_404(Library, slug=slug)
    if not upload and not given.addresses.strip():
        raise HttpError(422, "Send a file as `upload`, or `addresses`.")
    for_all = annotation_of(given.dict())
    return _queued(uploads.receive_pages(library, _sent(upload), given.addresses, for_all, not given.hold_back))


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


def _sent(files: list[UploadedFile], is_sheet: bool = False) -> list[uploads.IncomingFile]:
    return [uploads.IncomingFile(file.name or "", file, is_sheet=is_sheet) for file in files]


def _queued(upload: Upload) -> Status:
    jobs.IMPORT.enqueue(upload)
    return Status(202, upload)


def _changed(library: Library, given: api.CollectionIn) -> dict[str, Any]:
    library.row.update(**given.about())
    if given.public is not None:
        library.set_public(given.public)
    return _state(library)


def _state(library: Library) -> dict[str, Any]:
    return {
        **api.state_of(library),
        **vars(browse.item_counts(browse.shown(library))),
        "held_back": library.items.filter(published=False).count(),
        "without_content": library.items.without_content().count(),
    }
