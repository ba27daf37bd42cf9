"""Changes go through the same verbs as on a dataset's own page, so that builds and stored files follow."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from rdfsearch import curating
from rdfsearch.judgment_admin import JudgmentAdmin
from rdfsearch.models import Dataset, Judgment, SourceFile

admin.site.register(Judgment, JudgmentAdmin)


@admin.register(Dataset)
class DatasetAdmin(admin.ModelAdmin):
    list_display = ["title", "slug", "is_public", "entity_count", "statement_count", "files_and_jobs"]
    list_filter = ["is_public"]
    search_fields = ["title", "slug"]
    fields = ["title", "slug", "description", "is_public"]

    def files_and_jobs(self, dataset: Dataset) -> str:
        return format_html('<a href="{}">Manage</a>', reverse("datasets:manage", args=[dataset.slug]))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Dataset, form: Any, change: bool) -> None:
        obj.save(update_fields=form.changed_data)  # a job may have moved the build pointer since the row was read

    def delete_model(self, request: HttpRequest, obj: Dataset) -> None:
        curating.delete_dataset(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Dataset]) -> None:
        for dataset in queryset:
            curating.delete_dataset(dataset)


@admin.register(SourceFile)
class SourceFileAdmin(admin.ModelAdmin):
    list_display = ["name", "dataset", "state", "statement_count", "uploaded_at"]
    list_filter = ["state", "dataset"]
    list_select_related = ["dataset"]
    search_fields = ["name"]
    fields = readonly_fields = ("name", "dataset", "state", "base", "size", "statement_count", "uploaded_at")
    actions = ["unpublish", "restore"]

    @admin.action(description="Unpublish selected files", permissions=["change"])
    def unpublish(self, request: HttpRequest, queryset: QuerySet[SourceFile]) -> None:
        for source in queryset:
            curating.unpublish_source(source)

    @admin.action(description="Use selected files again", permissions=["change"])
    def restore(self, request: HttpRequest, queryset: QuerySet[SourceFile]) -> None:
        for source in queryset:
            curating.restore_source(source)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: SourceFile) -> None:
        curating.delete_source(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[SourceFile]) -> None:
        for source in queryset:
            curating.delete_source(source)
