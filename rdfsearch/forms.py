import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from kxsite.files.unpacking import is_litter
from kxsite.forms import ManyFilesField, ManyFilesInput


def validate_base(base: str) -> None:
    if base and not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:[^\s<>\"]+", base):
        raise ValidationError("The base must be an absolute IRI, such as https://example.org/")


class FilesForm(forms.Form):
    upload = ManyFilesField(
        label="Files",
        required=False,
        help_text="XLSX, CSV, TSV, RDF/XML, Turtle, N-Triples, N-Quads, TriG or JSON-LD, also in a .zip or .gz.",
    )
    folder = ManyFilesField(label="Or a folder", required=False, widget=ManyFilesInput({"webkitdirectory": True}))
    base = forms.CharField(
        label="Base IRI",
        required=False,
        max_length=2000,
        validators=[validate_base],
        help_text="Only for files with relative addresses: the site that they came from.",
    )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        chosen = [*given.get("upload", []), *given.get("folder", [])]
        given["upload"] = [file for file in chosen if not is_litter(file.name)]
        if not given["upload"]:
            raise ValidationError("Choose at least one file.")
        return given


class NewDatasetForm(FilesForm):
    title = forms.CharField(max_length=200, required=False, help_text="Left empty, it is taken from the first file.")

    field_order = ["upload", "folder", "title", "base"]


class MoreFilesForm(FilesForm):
    replace = forms.BooleanField(
        label="Replace files of the same name", required=False, help_text="You can undo this. Otherwise both are kept."
    )


class AboutForm(forms.Form):
    title = forms.CharField(max_length=200)
    description = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 3}))
