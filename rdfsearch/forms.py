import re

from django import forms
from django.core.exceptions import ValidationError

from kxsite.forms import ManyFilesField


def validate_base(base: str) -> None:
    if base and not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:[^\s<>\"]+", base):
        raise ValidationError("The base must be an absolute IRI, such as https://example.org/")


class FilesForm(forms.Form):
    upload = ManyFilesField(
        label="Files", help_text="RDF/XML, Turtle, N-Triples, N-Quads, TriG or JSON-LD, also in a .zip or .gz."
    )
    base = forms.CharField(
        label="Base IRI",
        required=False,
        max_length=2000,
        validators=[validate_base],
        help_text="Only for files with relative addresses: the site that they came from.",
    )


class NewDatasetForm(FilesForm):
    title = forms.CharField(max_length=200, required=False, help_text="Left empty, it is taken from the first file.")

    field_order = ["upload", "title", "base"]


class MoreFilesForm(FilesForm):
    replace = forms.BooleanField(
        label="Replace files of the same name", required=False, help_text="You can undo this. Otherwise both are kept."
    )


class AboutForm(forms.Form):
    title = forms.CharField(max_length=200)
    description = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 3}))
