import re
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError

from kxsite.engine.formats.archives import JUNK_NAMES
from kxsite.engine.formats.text import clean
from kxsite.engine.text.query import MAX_QUERY_LENGTH
from kxsite.forms import ManyFilesField
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.fields import TextField, read_tags
from mediaretrieval.models import Item
from mediaretrieval.services.search import MAX_RESULTS
from mediaretrieval.services.uploads import IncomingFile

MAX_ADDRESSES_TEXT = 1_000_000  # characters


class ItemFilesForm(forms.Form):
    upload = ManyFilesField(error_messages={"required": "Choose at least one file."})
    # The page's script fills this with each file's path, description and tags, in the order of the files.
    details = forms.JSONField(required=False, widget=forms.HiddenInput)
    tags = forms.CharField(
        label="Tags for all", required=False, max_length=2000, help_text='Such as: tower, "Paris, France"'
    )

    kind: Item.Kind
    most_files = settings.DATA_UPLOAD_MAX_NUMBER_FILES
    most_bytes = settings.MAX_UPLOAD_BYTES
    junk_names = JUNK_NAMES

    def typed_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name != "upload"]

    def clean_details(self) -> list[dict[str, str]]:
        count = len(self.cleaned_data.get("upload", []))
        details = self.cleaned_data["details"] or [{}] * count
        if count and not (isinstance(details, list) and len(details) == count and all(map(_holds_texts, details))):
            raise ValidationError("The descriptions do not fit the files. Reload the page and choose the files again.")
        return details if count else []

    def sent(self) -> list[IncomingFile]:
        pairs = zip(self.cleaned_data["upload"], self.cleaned_data["details"], strict=True)
        return [
            IncomingFile(clean(typed.get("path", "")) or file.name, file, annotation_of(typed)) for file, typed in pairs
        ]

    def for_all(self) -> Annotation:
        return annotation_of(self.cleaned_data)


class ImagesForm(ItemFilesForm):
    description = forms.CharField(label="Description for all", required=False, max_length=2000)
    credit = forms.CharField(required=False, max_length=500, help_text="For images that name none of their own.")
    licence = forms.CharField(required=False, max_length=500)

    field_order = ["upload", "details", "title", "description", "tags", "credit", "licence"]
    kind = Item.Kind.IMAGE


class PagesForm(ItemFilesForm):
    upload = ManyFilesField(required=False)
    addresses = TextField(
        label="Addresses to fetch", required=False, max_length=MAX_ADDRESSES_TEXT, help_text="One on each line."
    )

    field_order = ["upload", "details", "addresses", "title"]
    kind = Item.Kind.PAGE

    def clean(self) -> None:
        if not self.errors and not self.cleaned_data["upload"] and not self.cleaned_data["addresses"]:
            self.add_error("addresses", "Paste an address, or choose a file.")


class TitledForm(ItemFilesForm):
    title = forms.CharField(
        label="Library title", max_length=200, required=False, help_text="Left empty, it is the folder's or zip's name."
    )

    def library_title(self) -> str:
        folder, slash, _ = next((file.path for file in self.sent()), "").partition("/")
        name = folder.removesuffix(".zip") if slash or folder.endswith(".zip") else ""
        name = re.sub("[-_]", " ", name).strip()[:200]
        return self.cleaned_data["title"] or name[:1].upper() + name[1:] or f"{self.kind.label}s"


class HoldBackForm(ItemFilesForm):
    hold_back = forms.BooleanField(
        label="Hold them back",
        required=False,
        help_text="They stay unpublished, and out of searches, until you publish them.",
    )


class NewLibraryForm(ImagesForm, TitledForm):
    pass


class MoreImagesForm(ImagesForm, HoldBackForm):
    pass


class NewPagesForm(PagesForm, TitledForm):
    pass


class MorePagesForm(PagesForm, HoldBackForm):
    pass


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=MAX_QUERY_LENGTH)
    like = forms.IntegerField(required=False)
    view = forms.ChoiceField(required=False, choices=[("grid", "Grid"), ("clusters", "By cluster")])
    limit = forms.IntegerField(required=False, min_value=1, max_value=MAX_RESULTS)
    looser = forms.BooleanField(required=False)
    as_typed = forms.BooleanField(required=False)
    photo = forms.FileField(required=False, allow_empty_file=True)


def _holds_texts(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(text, str) for text in value.values())


def annotation_of(typed: dict[str, str]) -> Annotation:
    description, tags, credit, licence = (
        clean(typed.get(name, "")) for name in ("description", "tags", "credit", "licence")
    )
    return Annotation(description, read_tags(tags), credit, licence)
