"""What the API's calls for curating datasets and libraries have in common."""

from typing import Annotated, Any, Literal, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model
from ninja import Field, Schema
from ninja.errors import HttpError
from pydantic import ConfigDict

from kxsite.jobs.api import JobOut, latest_jobs

Collection = TypeVar("Collection", bound=Model)
WITHOUT_NUL = r"^[^\x00]*$"  # which PostgreSQL cannot store


class CollectionIn(Schema):
    """A field that is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    title: Annotated[str, Field(min_length=1, max_length=200, pattern=WITHOUT_NUL)] | None = None
    description: Annotated[str, Field(max_length=2000, pattern=WITHOUT_NUL)] | None = None
    public: bool | None = None

    def about(self) -> dict[str, str]:
        return self.model_dump(include={"title", "description"}, exclude_none=True)


class CollectionOut(Schema):
    slug: str
    title: str
    description: str
    public: bool
    busy: bool = Field(description="Whether any of its jobs is still to end.")
    jobs: list[JobOut] = Field(description="The active ones, and the last of each kind.")


class NoteOut(Schema):
    action: Literal["repaired", "skipped"]
    file: str
    line: int | None
    message: str


def get_or_create(model: type[Collection], slug: str) -> tuple[Collection, bool]:
    try:
        model._meta.get_field("slug").clean(slug, None)  # type: ignore[union-attr]
    except ValidationError as error:
        raise HttpError(422, f"The slug will not do. {' '.join(error.messages)}") from error
    title = slug.replace("-", " ").replace("_", " ").capitalize()
    return model._default_manager.get_or_create(slug=slug, defaults={"title": title})


def state_of(collection: Any) -> dict[str, Any]:
    """The fields of `CollectionOut`. The row is read again after the jobs, so that it holds all that they have done."""
    jobs = latest_jobs(collection.job_subject)
    collection.refresh_from_db()
    return vars(collection) | {"public": collection.is_public, "busy": any(job.is_active for job in jobs), "jobs": jobs}
