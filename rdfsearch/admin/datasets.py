"""Changes go through the same services as on a dataset's own page, so that builds and stored files follow."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.module_loading import import_string

from kxsite.collections.admin import CollectionAdmin
from rdfsearch.models import Dataset, Edit, SourceFile
from rdfsearch.services import sources

PAGES = [
    ("matrix/", "matrix", "matrix.show"),
    ("matrix/contents/", "matrix_contents", "matrix.contents"),
    ("matrix/offers/", "matrix_offers", "matrix.offers"),
    ("matrix/change/", "matrix_change", "matrix.change"),
    ("entities/", "entities", "entities.find"),
    ("entities/<slug:key>/", "entity", "entities.edit"),
    ("suggestions/", "suggestions", "entities.suggest"),
    ("conflicts/", "conflicts", "conflicts.conflicts"),
    ("features/", "features", "features.facets"),
    ("features/<slug:key>/", "values", "features.values"),
    ("features/<slug:key>/question/", "question", "questions.question"),
    ("features/<slug:key>/values/<slug:value_key>/", "value", "questions.value"),
    ("pictures/<str:key>/", "pictures", "pictures.change"),
]


@admin.register(Dataset)
class DatasetAdmin(CollectionAdmin):
    list_display = ["title", "slug", "is_public", "entity_count", "statement_count", "curate"]
    fields = ["title", "slug", "description", "is_public", "curate"]
    when_empty = "No datasets yet. Start an empty one, or go back to the site and upload a file."

    def get_urls(self) -> list[URLPattern]:
        return [
            path(f"<int:pk>/{route}", self.admin_site.admin_view(_late(view)), name=f"rdfsearch_dataset_{name}")
            for route, name, view in PAGES
        ] + super().get_urls()

    def curate(self, dataset: Dataset) -> str:
        return render_to_string("admin/rdfsearch/links.html", {"dataset": dataset})

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Its history cannot be deleted alone, but goes with the dataset."""
        deleted, counts, needed, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, needed - {Edit._meta.verbose_name}, protected

    def save_model(self, request: HttpRequest, obj: Dataset, form: Any, change: bool) -> None:
        # A job may have moved the build pointer since the row was read.
        obj.save(update_fields=set(form.changed_data) & vars(obj).keys())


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
        for file in queryset:
            sources.unpublish_file(file)

    @admin.action(description="Use selected files again", permissions=["change"])
    def restore(self, request: HttpRequest, queryset: QuerySet[SourceFile]) -> None:
        for file in queryset:
            sources.restore_file(file)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: SourceFile) -> None:
        sources.delete_file(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[SourceFile]) -> None:
        for file in queryset:
            sources.delete_file(file)


def _late(view: str) -> Callable[..., HttpResponse]:
    """These pages need numpy and scipy, which would slow down every command's start."""
    return lambda request, **route: import_string(f"rdfsearch.admin.{view}")(request, **route)
