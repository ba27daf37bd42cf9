"""Form parts that both apps' upload pages use."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile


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
