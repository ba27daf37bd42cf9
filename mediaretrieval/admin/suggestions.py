"""The queue of suggested tags."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator

from mediaretrieval.admin.base import CurationAdmin, captioned, link, row_button
from mediaretrieval.admin.fields import write_tags
from mediaretrieval.editing import suggestions
from mediaretrieval.models import TagSuggestion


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
        pending = super().get_queryset(request).filter(state=TagSuggestion.State.PENDING)
        return pending.select_related("item__library")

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
            row_button("accept", suggestion.pk, "Accept", f"Accept {about}"),
            row_button("reject", suggestion.pk, "Reject", f"Reject {about}"),
        )

    @admin.action(description="Accept", permissions=["change"])
    def accept(self, request: HttpRequest, chosen: QuerySet[TagSuggestion]) -> None:
        self.apply(request, chosen, suggestions.accept)

    @admin.action(description="Reject", permissions=["change"])
    def reject(self, request: HttpRequest, chosen: QuerySet[TagSuggestion]) -> None:
        self.apply(request, chosen, suggestions.reject)
