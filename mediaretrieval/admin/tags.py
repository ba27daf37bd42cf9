"""A library's tags: the page where they are renamed, merged and removed, and the queue of suggested ones."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator

from kxsite.collections.admin import curator, link, row_button
from kxsite.engine.formats.text import clean
from mediaretrieval.admin.base import CurationAdmin, announce, captioned, list_url
from mediaretrieval.fields import write_tags
from mediaretrieval.models import Library, TagSuggestion
from mediaretrieval.services.edits.tags import accept, reject, remove_tags, rename_tags, tag_counts
from mediaretrieval.services.suggestions import undecided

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
            announce(request, remove_tags(library, who, library.items.all(), chosen))
        else:
            announce(request, rename_tags(library, who, chosen, form.cleaned_data["name"]))
        return HttpResponseRedirect(request.get_full_path())
    counts = tag_counts(library)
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


@admin.register(TagSuggestion)
class SuggestionAdmin(CurationAdmin):
    """Holds only what is undecided, likeliest first. Decisions are in the history."""

    list_display = ["picture", "annotation", "suggested_tag", "decision"]
    list_display_links = None
    list_filter = ["item__library"]
    search_fields = ["tag", "item__name"]
    search_help_text = "Searches suggested tags and the names of items."
    ordering = ["-score", "pk"]
    fields = readonly_fields = ("item", "tag")
    when_empty = "Nothing is waiting. KX suggests tags that similar items have, so tag a few more items."
    actions = ["accept", "reject"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[TagSuggestion]:
        return undecided().select_related("item__library").order_by(*self.ordering)

    def save_model(self, request: HttpRequest, obj: TagSuggestion, form: Any, change: bool) -> None:
        """Its page has nothing to edit, and saving the row whole could take back a decision."""

    @admin.display(description="Item")
    def picture(self, suggestion: TagSuggestion) -> str:
        item = suggestion.item
        return link(reverse("admin:mediaretrieval_item_change", args=[item.pk]), captioned(item))

    @admin.display(description="What people say of it")
    def annotation(self, suggestion: TagSuggestion) -> str:
        description, tags = suggestion.item.description, write_tags(suggestion.item.tags)
        return format_html(
            '{}<div class="quiet">{}</div>', *(Truncator(text).chars(200) for text in (description, tags))
        )

    @admin.display(description="Suggested tag", ordering="tag")
    def suggested_tag(self, suggestion: TagSuggestion) -> str:
        return format_html('<span class="suggested">{}</span>', suggestion.tag)

    def decision(self, suggestion: TagSuggestion) -> str:
        about = f"{suggestion.tag} for {suggestion.item}"
        return format_html(
            "{} {}",
            row_button("accept", suggestion, f"Accept {about}", quiet=False),
            row_button("reject", suggestion, f"Reject {about}"),
        )

    @admin.action(description="Accept", permissions=["change"])
    def accept(self, request: HttpRequest, chosen: QuerySet[TagSuggestion]) -> None:
        self.apply(request, chosen, accept)

    @admin.action(description="Reject", permissions=["change"])
    def reject(self, request: HttpRequest, chosen: QuerySet[TagSuggestion]) -> None:
        self.apply(request, chosen, reject)


def _listed(counts: Counter[str], request: HttpRequest) -> list[str]:
    wanted = request.GET.get("q", "").strip().casefold()
    names = sorted((tag for tag in counts if wanted in tag.casefold()), key=str.casefold)
    return sorted(names, key=lambda tag: -counts[tag]) if request.GET.get("order") == "use" else names
