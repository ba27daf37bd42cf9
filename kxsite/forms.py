"""Forms and fields that both apps' pages use."""

from typing import Any, TypeVar

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

F = TypeVar("F", bound=forms.Form)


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


class AboutForm(forms.Form):
    title = forms.CharField(max_length=200)
    description = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 3}))


def bound_if_posted(form_class: type[F], request: HttpRequest) -> F:
    return form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
