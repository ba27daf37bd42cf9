"""Forms and fields that both apps' pages use."""

from typing import Any, TypeVar

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

F = TypeVar("F", bound=forms.Form)

MAX_PICTURE_BYTES = 64 << 20  # of a logo or a cover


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


class PictureField(forms.FileField):
    """Gives a WebP of at most `longest` pixels a side. It has none of the upload's metadata, such as its place."""

    def __init__(self, longest: int, **options: Any) -> None:
        super().__init__(required=False, widget=forms.FileInput({"accept": "image/*,.heic,.heif"}), **options)
        self._longest = longest

    def clean(self, data: Any, initial: Any = None) -> bytes | None:
        if not (file := super().clean(data)):
            return None
        from kxsite.engine.formats import images  # numpy would slow down every command's start

        if file.size > MAX_PICTURE_BYTES:
            raise forms.ValidationError(
                f"{file.name} is larger than {MAX_PICTURE_BYTES >> 20} MiB. Save a smaller copy."
            )
        try:
            return images.rendition(images.decode(file.read(), self._longest).image, self._longest)
        except images.PictureError as error:
            raise forms.ValidationError(f"{file.name} cannot be used: {error}.") from error


def bound_if_posted(form_class: type[F], request: HttpRequest) -> F:
    return form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
