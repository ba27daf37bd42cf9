"""Reviewing what visitors said of their results."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import Truncator

from rdfsearch import judging
from rdfsearch.models import Dataset, Judgment

QUERY_LETTERS_SHOWN = 120


@admin.register(Judgment)
class JudgmentAdmin(admin.ModelAdmin):
    list_display = ["name", "search", "is_right", "clicks", "is_accepted", "dataset", "created_at"]
    list_filter = ["is_accepted", "is_right", "dataset"]
    list_select_related = ["dataset"]
    ordering = ["is_accepted", "-clicks", "-pk"]
    search_fields = ["query", "name", "iri"]
    fields = readonly_fields = ("dataset", "query", "name", "iri", "is_right", "is_accepted", "clicks", "created_at")
    actions = ["accept"]

    @admin.display(description="Query", ordering="query")
    def search(self, judgment: Judgment) -> str:
        address = f"{judgment.dataset.get_absolute_url()}?{urlencode({'q': judgment.query})}"
        return format_html('<a href="{}">{}</a>', address, Truncator(judgment.query).chars(QUERY_LETTERS_SHOWN))

    @admin.action(description="Accept selected judgments", permissions=["change"])
    def accept(self, request: HttpRequest, queryset: QuerySet[Judgment]) -> None:
        count, disputed = queryset.count(), 0
        for dataset in Dataset.objects.filter(pk__in=queryset.values("dataset")):
            disputed += len(judging.accept(dataset, list(queryset.filter(dataset=dataset))))
        self.message_user(request, f"Accepted {count - disputed:,} of {count:,}.")
        if disputed:
            advice = "Some say both right and wrong of the same result. Select only the verdict that you agree with."
            self.message_user(request, advice, messages.WARNING)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Judgment, form: Any, change: bool) -> None:
        """Nothing can be edited, and saving the row as it was read could undo another curator's review."""

    def delete_model(self, request: HttpRequest, obj: Judgment) -> None:
        judging.reject(Judgment.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Judgment]) -> None:
        judging.reject(queryset)
