"""What a collection says about itself: its title, its credits and its cover."""

import io
from typing import Any

from django import forms
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.utils.text import normalize_newlines
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from kxsite.access import public
from kxsite.collections.models import Collection
from kxsite.engine.formats.originals import store
from kxsite.forms import PictureField

COVER_SIDE = 1200  # what link previews ask for
CREDITS = ["authors", "licence", "citation"]


class CreditField(forms.CharField):
    """It counts as changed only if it differs from what the page showed, since an import may fill it meanwhile."""

    def __init__(self, name: str) -> None:
        help_text = Collection._meta.get_field(name).help_text  # type: ignore[union-attr]
        widget = forms.Textarea({"rows": 2, "class": "vLargeTextField"})
        super().__init__(required=False, show_hidden_initial=True, help_text=help_text, widget=widget)

    def to_python(self, value: Any) -> str:
        return normalize_newlines(super().to_python(value) or "")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class CreditsForm(forms.Form):
    """The part that the manage page and the admin share."""

    authors = CreditField("authors")
    licence = CreditField("licence")
    citation = CreditField("citation")
    new_cover = PictureField(COVER_SIDE, label="Cover", help_text="A picture for the home page and for shared links.")
    remove_cover = forms.BooleanField(required=False)

    def save_cover(self, collection: Collection) -> None:
        path = collection.cover_path
        if picture := self.cleaned_data.get("new_cover"):
            (path.parent / store(path.parent, "", io.BytesIO(picture)).digest).replace(path)
            collection.row.update(has_cover=True)
        elif self.cleaned_data.get("remove_cover"):
            collection.row.update(has_cover=False)
            path.unlink(missing_ok=True)


class AboutForm(CreditsForm):
    title = forms.CharField(max_length=200)
    description = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 3}))
    field_order = ["title", "description"]

    def __init__(self, collection: Collection, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files, initial=vars(collection), auto_id="about_%s")
        self._collection = collection
        if not collection.has_cover:
            del self.fields["remove_cover"]

    def save(self) -> None:
        names = ["title", "description", *(name for name in CREDITS if name in self.changed_data)]
        self._collection.row.update(**{name: self.cleaned_data[name] for name in names})
        self.save_cover(self._collection)


@public
@require_safe
@cache_control(private=True, no_cache=True)  # a cache must ask each time, as it may have been unpublished
def cover(request: HttpRequest, slug: str, model: type[Collection]) -> HttpResponseBase:
    path = get_object_or_404(model.objects.visible_to(request.user), slug=slug, has_cover=True).cover_path
    try:
        etag = f'"{path.stat().st_mtime_ns}"'
        unchanged = get_conditional_response(request, etag=etag)
        return unchanged or FileResponse(path.open("rb"), content_type="image/webp", headers={"ETag": etag})
    except FileNotFoundError as error:
        raise Http404 from error
