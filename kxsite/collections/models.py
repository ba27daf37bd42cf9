"""The abstract models behind datasets and libraries, and behind their histories."""

import shutil
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar
from uuid import uuid4

from django.apps import apps
from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.text import slugify

from kxsite.auth import Account, editable_rows, edited_ids, is_curator

C = TypeVar("C", bound="Collection")


class CollectionQuerySet(models.QuerySet[C]):
    def visible_to(self, user: Account) -> Self:
        if is_curator(user):
            return self.all()
        return self.filter(models.Q(is_public=True) | models.Q(pk__in=edited_ids(user).get(self.model, ())))

    def editable_by(self, user: Account) -> Self:
        return editable_rows(user, self)

    def get_or_create_by_slug(self, slug: str) -> tuple[C, bool]:
        """A new one gets its title from the slug. Raises `ValidationError` for a slug that will not do."""
        self.model._meta.get_field("slug").clean(slug, None)  # type: ignore[union-attr]
        return self.get_or_create(slug=slug, defaults={"title": slug.replace("-", " ").replace("_", " ").capitalize()})

    def create_titled(self, title: str, fallback_slug: str) -> C:
        """A new one, with a free slug made from its title."""
        stem = slugify(title)[:70].strip("-") or fallback_slug
        while True:  # another upload may take the slug between the look and the insert
            used = set(self.filter(slug__startswith=stem).values_list("slug", flat=True))
            slugs = [stem, *(f"{stem}-{number}" for number in range(2, len(used) + 2))]
            free = next(slug for slug in slugs if slug not in used)
            collection, is_new = self.get_or_create(slug=free, defaults={"title": title})
            if is_new:
                return collection


class Collection(models.Model):
    """Source data that a curator uploads and edits, and the build of it that visitors search."""

    plural: ClassVar[str]  # names its folder in the data folder, the start of its addresses, and their namespace
    unmetered_path: ClassVar[str]  # a pattern for the addresses in it that do not count towards the rate limit
    offers: ClassVar[str] = ""  # the module with its `photos_of`, if it has photos for other collections

    slug = models.SlugField(unique=True, max_length=80)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    is_public = models.BooleanField("published", default=False)
    key = models.UUIDField(default=uuid4, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    editors = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+", editable=False)

    authors = models.TextField(blank=True, help_text="Who made it.")
    licence = models.TextField(blank=True, help_text="Its name, such as CC BY 4.0, or its web address.")
    citation = models.TextField(blank=True, help_text="How you would like it to be cited.")
    has_cover = models.BooleanField(default=False, editable=False)

    # Every change to the source data raises the revision. `build` is the pointer that searches follow.
    revision = models.PositiveIntegerField(default=0, editable=False)
    build = models.CharField(max_length=40, blank=True, editable=False)
    build_revision = models.PositiveIntegerField(default=0, editable=False)
    build_format = models.PositiveSmallIntegerField(default=0, editable=False)

    objects = CollectionQuerySet.as_manager()

    class Meta:
        abstract = True
        ordering = ["title", "slug"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse(f"{self.plural}:search", args=[self.slug])

    @property
    def manage_url(self) -> str:
        return reverse(f"{self.plural}:manage", args=[self.slug])

    @property
    def folder(self) -> Path:
        return settings.DATA_DIR / self.plural / self.key.hex

    @property
    def cover_path(self) -> Path:
        return self.folder / "cover" / "cover.webp"

    @property
    def cover_url(self) -> str:
        return reverse(f"{self.plural}_cover", args=[self.slug]) if self.has_cover else ""

    @property
    def job_subject(self) -> str:
        return f"{self._meta.model_name}:{self.key.hex}"

    @property
    def row(self) -> CollectionQuerySet[Self]:
        """Write through this, never with `save`: a job may have moved a build's pointer since the row was read."""
        return type(self)._default_manager.filter(pk=self.pk)  # type: ignore[return-value]

    def lock(self) -> None:
        """Take this before writing to the collection's other rows or files, as jobs do, or the two could deadlock."""
        list(self.row.select_for_update())

    def revise(self, **fields: Any) -> None:
        """Note a change to the source data, which the live build therefore lacks."""
        self.row.update(revision=models.F("revision") + 1, **fields)

    def is_build_behind(self) -> bool:
        """As the database now has it."""
        return self.row.filter(build_revision__lt=models.F("revision")).exists()

    def set_public(self, is_public: bool) -> None:
        self.row.update(is_public=is_public)

    def remove_folder_if_deleted(self) -> None:
        """A job that writes a file makes the folder of a collection that was deleted meanwhile again."""
        if not type(self)._default_manager.filter(key=self.key).exists():
            shutil.rmtree(self.folder, ignore_errors=True)


def collection_models() -> list[type[Collection]]:
    """The kinds of collection, found without importing an app."""
    return [model for model in apps.get_models() if issubclass(model, Collection)]


class EditRefusedError(Exception):
    """Nothing was changed. The message tells the curator why."""


class HistoryEntry(models.Model):
    """One step in a collection's history. An undo is itself a step, so undoing it is a redo."""

    when = models.DateTimeField(auto_now_add=True)

    # Each app declares these fields in its own way.
    summary: Any
    undoes: Any

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.summary

    @property
    def collection(self) -> Any:
        raise NotImplementedError

    def refuse_if_undone(self) -> None:
        if self.collection.edits.filter(undoes=self).exists():
            raise EditRefusedError("It has been undone already.")

    def later_in_force(self) -> set[int]:
        """The ids of the later edits, less each pair of an edit and its undoing, which cancel out."""
        in_force: set[int] = set()
        for pk, undoes in self.collection.edits.filter(pk__gt=self.pk).order_by("pk").values_list("pk", "undoes"):
            if undoes in in_force:
                in_force.remove(undoes)
            else:
                in_force.add(pk)
        return in_force

    def summary_of_undoing(self) -> str:
        first, is_redo = self, False
        while first.undoes:
            first, is_redo = first.undoes, not is_redo
        return f"{'Redid' if is_redo else 'Undid'}: {first.summary}"
