"""What the library API takes and gives."""

from ninja import Field, Schema

from kxsite.collections.api import WITHOUT_NUL, CollectionOut, NoteOut
from kxsite.jobs.api import JobOut
from kxsite.jobs.models import Job
from mediaretrieval.forms import MAX_ADDRESSES_TEXT
from mediaretrieval.models import Item, Upload
from mediaretrieval.services import uploads


class LibraryOut(Schema):
    slug: str
    title: str
    description: str
    images: int
    pages: int


class ImageOut(Schema):
    id: int
    name: str
    description: str
    tags: list[str]
    credit: str
    licence: str
    date: str = Field(description="When it was taken, in ISO 8601, or empty.")
    camera: str
    width: int
    height: int
    cluster: int | None
    thumbnail: str


class ImagesOut(Schema):
    count: int
    items: list[ImageOut]


class ImageResultOut(ImageOut):
    score: float
    reasons: list[str]


class PageOut(Schema):
    id: int
    name: str
    title: str
    address: str
    credit: str = Field(description="Its author.")
    date: str = Field(description="Of publication, in ISO 8601, or empty.")
    description: str
    tags: list[str]
    cluster: int | None


class PagesOut(Schema):
    count: int
    items: list[PageOut]


class SnippetOut(Schema):
    text: str = Field(description="Plain text, never HTML.")
    highlights: list[tuple[int, int]] = Field(description="Each match's start and end in `text`, in code points.")


class PageResultOut(PageOut):
    score: float
    reasons: list[str]
    snippet: SnippetOut | None


class ClusterOut(Schema):
    id: int
    name: str
    size: int


class FoundOut(Schema):
    clusters: list[ClusterOut] = Field(description="The results' clusters, the best first; `size` counts results.")
    missing: str = Field(description="What the search had to do without, if anything.")


class ImageSearchOut(FoundOut):
    results: list[ImageResultOut]


class PageSearchOut(FoundOut):
    results: list[PageResultOut]


class LibraryState(CollectionOut):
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
        "", max_length=MAX_ADDRESSES_TEXT, pattern=WITHOUT_NUL, description="To fetch, one on each line."
    )


class UploadOut(Schema):
    id: int
    title: str
    is_read: bool
    added: int
    updated: int
    unchanged: int
    notes: list[NoteOut]
    job: JobOut | None = Field(description="Reads the files. Fetching, indexing and clustering are further jobs.")

    @staticmethod
    def resolve_job(upload: Upload) -> Job | None:
        return uploads.import_jobs(upload).last()


class ProblemOut(Schema):
    id: int
    name: str
    submitted: str = Field(description="Its address, unless it came as a file.")
    status: Item.Status
    problem: str
