"""The JSON API for making libraries, uploading to them and publishing them."""

from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Form, Router, Status, UploadedFile
from ninja.errors import HttpError

from kxsite.collections.api import Limit, Offset, add_collection_routes
from mediaretrieval import jobs
from mediaretrieval.api.schemas import ImagesIn, LibraryState, PagesIn, ProblemOut, UploadOut
from mediaretrieval.forms import annotation_of
from mediaretrieval.models import Item, Library, Upload
from mediaretrieval.services import browse, uploads

router = Router(tags=["curating libraries"])

Files = Annotated[list[UploadedFile], File(default_factory=list)]


def _details(library: Library) -> dict[str, Any]:
    return {
        **vars(browse.item_counts(library)),
        "held_back": library.items.filter(published=False).count(),
        "without_content": library.items.without_content().count(),
    }


add_collection_routes(router, Library, LibraryState, _details)


@router.post("/{slug:slug}/uploads/images", response={202: UploadOut})
def upload_images(request: HttpRequest, slug: str, given: Form[ImagesIn], upload: Files, metadata: Files) -> Status:
    """Add images and their sidecars, also in archives. `metadata` is a sheet that describes them."""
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
    limit: Limit = 100,
    offset: Offset = 0,
) -> list[Item]:
    """The pages that are still to be fetched or could not be had, each with the cause."""
    return list(get_object_or_404(Library, slug=slug).items.without_content()[offset : offset + limit])


def _sent(files: list[UploadedFile], is_sheet: bool = False) -> list[uploads.IncomingFile]:
    return [uploads.IncomingFile(file.name or "", file, is_sheet=is_sheet) for file in files]


def _queued(upload: Upload) -> Status:
    jobs.IMPORT.enqueue(upload)
    return Status(202, upload)
