"""A library's vocabulary: the page where tags are renamed, merged and removed."""

from collections import Counter
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse

from mediaretrieval.admin.base import announce, curator, list_url
from mediaretrieval.editing import tags
from mediaretrieval.images.annotation import clean
from mediaretrieval.models import Library

TAGS_PER_PAGE = 200


class VocabularyForm(forms.Form):
    chosen = forms.Field(widget=forms.MultipleHiddenInput, error_messages={"required": "Tick one or more tags."})
    name = forms.CharField(max_length=200, required=False, label="New name")

    def clean_name(self) -> str:
        name = " ".join(clean(self.cleaned_data["name"]).split())
        if not name and "remove" not in self.data:
            raise forms.ValidationError("Give the new name.")
        return name


def vocabulary(request: HttpRequest, library: Library, context: dict[str, Any]) -> HttpResponse:
    form = VocabularyForm(request.POST or None)
    if form.is_valid():
        chosen, who = form.cleaned_data["chosen"], curator(request)
        if "remove" in request.POST:
            announce(request, tags.remove_tags(library, who, library.items.all(), chosen))
        else:
            announce(request, tags.rename_tags(library, who, chosen, form.cleaned_data["name"]))
        return HttpResponseRedirect(request.get_full_path())
    counts = tags.tag_counts(library)
    page = Paginator(_listed(counts, request), TAGS_PER_PAGE).get_page(request.GET.get("page"))
    context |= {
        "title": f"Tags of {library}",
        "library": library,
        "form": form,
        "ticked": request.POST.getlist("chosen"),
        "page": page,
        "rows": [(tag, counts[tag], list_url("item", library__id__exact=library.pk, tag=tag)) for tag in page],
    }
    return TemplateResponse(request, "admin/mediaretrieval/library/tags.html", context)


def _listed(counts: Counter[str], request: HttpRequest) -> list[str]:
    wanted = request.GET.get("q", "").strip().casefold()
    names = sorted((tag for tag in counts if wanted in tag.casefold()), key=str.casefold)
    return sorted(names, key=lambda tag: -counts[tag]) if request.GET.get("order") == "use" else names
