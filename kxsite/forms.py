"""Form parts that both apps' upload pages use."""

from typing import Any, TypeVar

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Model, QuerySet
from django.utils.text import slugify

M = TypeVar("M", bound=Model)


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def __init__(self, **options: Any) -> None:
        # An empty file is for the import's report to name, not a reason to turn the others away.
        super().__init__(allow_empty_file=True, **options)

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [file for file in (clean_one(item, initial) for item in data or [None]) if file]


def create_titled(model: type[M], title: str, fallback: str) -> M:
    """A new row with a slug made from its title."""
    rows = model._default_manager
    while True:  # another upload may take the slug between the look and the insert
        row, is_new = rows.get_or_create(slug=_free_slug(rows.all(), title, fallback), defaults={"title": title})
        if is_new:
            return row


def _free_slug(taken: QuerySet, title: str, fallback: str) -> str:
    stem = slugify(title)[:70].strip("-") or fallback
    used = set(taken.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(
        slug for number in range(1, len(used) + 2) if (slug := stem if number == 1 else f"{stem}-{number}") not in used
    )
