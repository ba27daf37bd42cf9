"""The API's calls that make, read, change and delete a collection."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, cast

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status
from ninja.errors import HttpError
from pydantic import ConfigDict

from kxsite.auth import is_curator
from kxsite.collections.deletion import delete_collection
from kxsite.collections.models import C, Collection
from kxsite.jobs.api import JobOut, latest_jobs

WITHOUT_NUL = r"^[^\x00]*$"  # which PostgreSQL cannot store

Limit = Annotated[int, Query(ge=0, le=1000)]
Offset = Annotated[int, Query(ge=0, le=2**31)]


class CollectionIn(Schema):
    """A field that is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    title: Annotated[str, Field(min_length=1, max_length=200, pattern=WITHOUT_NUL)] | None = None
    description: Annotated[str, Field(max_length=2000, pattern=WITHOUT_NUL)] | None = None
    public: bool | None = None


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


def add_collection_routes(
    router: Router,
    model: type[C],
    state_schema: type[CollectionOut],
    details: Callable[[C], dict[str, Any]],
    change_schema: type[CollectionIn] = CollectionIn,
    change_details: Callable[[C, Any], None] = lambda collection, given: None,
) -> None:
    """`details` gives the fields that `state_schema` adds, and `change_details` takes those of `change_schema`."""
    noun = model._meta.model_name

    def route(add: Callable[..., Any], verb: str, response: Any) -> Any:
        name = f"{verb}_{noun}"
        return add(
            "/{slug:slug}", response=response, operation_id=name, url_name=name, summary=f"{verb} {noun}".title()
        )

    def state(collection: C) -> dict[str, Any]:
        jobs = latest_jobs(collection.job_subject)
        collection.refresh_from_db()  # after the jobs, so that the row holds all that they have done
        shared = {"public": collection.is_public, "busy": any(job.is_active for job in jobs), "jobs": jobs}
        return vars(collection) | shared | details(collection)

    @route(router.put, "create", {200: state_schema, 201: state_schema})
    def create(request: HttpRequest, slug: str, given: CollectionIn | None = None) -> Status:
        """Make it, private unless `public` is given. If it exists, it keeps its content and takes the fields."""
        _require_curator(request)
        try:
            collection, is_new = model.objects.get_or_create_by_slug(slug)
        except ValidationError as error:
            raise HttpError(422, f"The slug will not do. {' '.join(error.messages)}") from error
        _change(collection, given or CollectionIn())
        return Status(201 if is_new else 200, state(collection))

    @route(router.get, "get", state_schema)
    def get(request: HttpRequest, slug: str) -> dict[str, Any]:
        """Its size and its jobs. An upload has been worked through once `busy` is false."""
        return state(get_object_or_404(model, slug=slug))

    @route(router.patch, "change", state_schema)
    def change(request: HttpRequest, slug: str, given: change_schema) -> dict[str, Any]:  # type: ignore[valid-type]
        """Publish it, unpublish it, or change its settings."""
        if cast(CollectionIn, given).public is not None:
            _require_curator(request)
        collection = get_object_or_404(model, slug=slug)
        change_details(collection, given)
        _change(collection, given)
        return state(collection)

    @route(router.delete, "delete", {204: None})
    def delete(request: HttpRequest, slug: str) -> Status:
        """Delete it with its content and edits. This cannot be undone."""
        _require_curator(request)
        delete_collection(get_object_or_404(model, slug=slug))
        return Status(204, None)


def _require_curator(request: HttpRequest) -> None:
    if not is_curator(request.user):
        raise HttpError(403, "Only a curator can make, publish, unpublish or delete a collection.")


def _change(collection: Collection, given: CollectionIn) -> None:
    collection.row.update(**given.model_dump(include={"title", "description"}, exclude_none=True))
    if given.public is not None:
        collection.set_public(given.public)
