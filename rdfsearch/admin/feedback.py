"""Reviewing visitors' judgments and the mistakes that they reported."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import Truncator

from kxsite.collections.admin import ReadOnlyRowsAdmin, link, row_button
from rdfsearch.models import Dataset, Judgment, Mistake
from rdfsearch.services import judgments

QUERY_LETTERS_SHOWN = 120

State = Mistake.State


@admin.register(Judgment)
class JudgmentAdmin(admin.ModelAdmin):
    list_display = ["name", "search", "is_right", "clicks", "is_accepted", "dataset", "created_at"]
    list_filter = ["is_accepted", "is_right", "dataset"]
    list_select_related = ["dataset"]
    ordering = ["is_accepted", "-clicks", "-pk"]
    search_fields = ["query", "name", "iri"]
    fields = readonly_fields = (
        "dataset",
        "search",
        "query",
        "name",
        "iri",
        "is_right",
        "is_accepted",
        "clicks",
        "created_at",
    )
    actions = ["accept"]

    @admin.display(description="Search", ordering="query")
    def search(self, judgment: Judgment) -> str:
        address = judgment.dataset.get_absolute_url() + (judgment.address or f"?{urlencode({'q': judgment.query})}")
        parts = ["A photo" if judgment.description.get("photo") else "", judgment.query]
        return link(address, Truncator(", ".join(filter(None, parts))).chars(QUERY_LETTERS_SHOWN))

    @admin.action(description="Accept selected judgments", permissions=["change"])
    def accept(self, request: HttpRequest, queryset: QuerySet[Judgment]) -> None:
        count, disputed = queryset.count(), 0
        for dataset in Dataset.objects.filter(pk__in=queryset.values("dataset")):
            disputed += len(judgments.accept(dataset, list(queryset.filter(dataset=dataset))))
        self.message_user(request, f"Accepted {count - disputed:,} of {count:,}.")
        if disputed:
            advice = "Some say both right and wrong of the same result. Select only the verdict that you agree with."
            self.message_user(request, advice, messages.WARNING)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Judgment, form: Any, change: bool) -> None:
        """Nothing can be edited, and saving the row as it was read could undo another curator's review."""

    def delete_model(self, request: HttpRequest, obj: Judgment) -> None:
        judgments.reject(Judgment.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Judgment]) -> None:
        judgments.reject(queryset)


@admin.register(Mistake)
class MistakeAdmin(ReadOnlyRowsAdmin):
    list_display_links = None
    list_display = ["entity", "message", "created_at", "dataset", "decision"]
    list_filter = ["state", "dataset"]
    list_select_related = ["dataset"]
    ordering = ["-state", "pk"]  # those that wait, oldest first
    search_fields = ["name", "message"]
    fields = ["dataset", "name", "message", "state"]
    when_empty = "Nothing has been reported. Visitors find “Report a mistake” at the foot of every entity's page."
    actions = ["resolve", "dismiss", "reopen"]

    @admin.display(ordering="name")
    def entity(self, mistake: Mistake) -> str:
        return link(mistake.dataset.editor_url(mistake.about), mistake.name)

    @admin.display(description="")
    def decision(self, mistake: Mistake) -> str:
        if mistake.state != State.WAITING:
            return mistake.get_state_display()
        return format_html("{} {}", row_button("resolve", mistake), row_button("dismiss", mistake))

    @admin.action(description="Resolve", permissions=["change"])
    def resolve(self, request: HttpRequest, mistakes: QuerySet[Mistake]) -> None:
        self.message_user(request, f"Resolved {mistakes.update(state=State.RESOLVED):,}.")

    @admin.action(description="Dismiss", permissions=["change"])
    def dismiss(self, request: HttpRequest, mistakes: QuerySet[Mistake]) -> None:
        self.message_user(request, f"Dismissed {mistakes.update(state=State.DISMISSED):,}.")

    @admin.action(description="Put back in the queue", permissions=["change"])
    def reopen(self, request: HttpRequest, mistakes: QuerySet[Mistake]) -> None:
        self.message_user(request, f"Put back {mistakes.update(state=State.WAITING):,}.")
