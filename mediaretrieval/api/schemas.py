"""What the library API takes and gives."""

from ninja import Field, Schema

from kxsite.collections.api import WITHOUT_NUL, CollectionOut, NoteOut
from kxsite.engine.text.query import MAX_QUERY_LENGTH
from kxsite.jobs.api import JobOut
from kxsite.jobs.models import Job
from mediaretrieval.forms import MAX_ADDRESSES_TEXT
from mediaretrieval.models import Item, Upload
from mediaretrieval.services import uploads
from mediaretrieval.services.search import MAX_RESULTS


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


class ItemSearchIn(Schema):
    q: str = Field("", max_length=MAX_QUERY_LENGTH)
    limit: int = Field(10, ge=0, le=MAX_RESULTS)
    looser: bool = Field(False, description="Follow the likely results with the looser matches.")
    as_typed: bool = Field(False, description="Correct no typos.")


class ResultOut(Schema):
    score: float
    chance: float = Field(description="An estimate of the chance that it is relevant.")
    likely: bool = Field(description="False for a looser match.")
    reasons: list[str]


class ImageResultOut(ImageOut, ResultOut):
    pass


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


class PageResultOut(PageOut, ResultOut):
    snippet: SnippetOut | None


class ClusterOut(Schema):
    id: int
    name: str
    size: int


class FoundOut(Schema):
    count: int = Field(description="Of the likely results, within the limit or not.")
    looser_count: int = Field(description="Of the further results that `looser=true` adds.")
    corrections: dict[str, str] = Field(description="Each typo, and the word that was searched for instead.")
    note: str = Field(description="Says so if quoted words were not required.")
    clusters: list[ClusterOut] = Field(
        description="The likely results' clusters, the best first; `size` counts results."
    )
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
