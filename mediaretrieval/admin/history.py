"""The history of edits, with undo."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from kxsite.collections.admin import HistoryAdmin
from mediaretrieval.admin.base import CurationAdmin
from mediaretrieval.admin.filters import EditsOfClusterFilter, EditsOfItemFilter
from mediaretrieval.fields import write_tags
from mediaretrieval.models import Edit
from mediaretrieval.services.edits import history

MAX_CHANGES_SHOWN = 100
LABELS = {
    "cluster_id": "cluster",
    "merged_into_id": "merged into",
    "curator_name": "name",
    "state": "suggestion",
    "kept": "block kept",
}


@admin.register(Edit)
class LibraryEditAdmin(HistoryAdmin, CurationAdmin):
    list_display = ["summary", "who", "when", "library", "undo_button"]
    list_filter = ["library", EditsOfItemFilter, EditsOfClusterFilter, ("who", admin.RelatedOnlyFieldListFilter)]
    fields = ["summary"]
    when_empty = "Nothing has been edited yet. Edits of items, tags and clusters appear here, and can be undone."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Edit]:
        edits = super().get_queryset(request).filter(library__is_deleted=False)
        return edits.select_related("who", "library", "undone_by")

    def undo_edit(self, edit: Edit, who: User) -> Edit:
        return history.undo(edit, who)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **options: Any) -> HttpResponse:  # type: ignore[override]
        edit = options["obj"]
        context |= {
            "title": edit.summary,
            "subtitle": None,
            "rows": list(_rows(edit)),
            "unlisted": max(0, edit.changes.count() - MAX_CHANGES_SHOWN),
            "undo_button": self.undo_button(edit),
        }
        return super().render_change_form(request, context, **options)


def _rows(edit: Edit) -> Iterator[dict[str, Any]]:
    cluster_names = {cluster.pk: cluster.name for cluster in edit.library.clusters.all()}
    changes = edit.changes.select_related(
        "item__library", "cluster", "suggestion__item__library", "correction__item__library"
    ).order_by("pk")
    for change in changes[:MAX_CHANGES_SHOWN]:
        part = change.suggestion or change.correction
        for field in change.after:
            yield {
                "item": part.item if part else change.item,
                "subject": change.subject,
                "field": LABELS.get(field, field),
                "before": _shown(field, change.before[field], cluster_names),
                "after": _shown(field, change.after[field], cluster_names),
            }


def _shown(field: str, value: Any, cluster_names: dict[int, str]) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if field == "tags":
        return write_tags(value)
    if field.endswith("_id") and value:
        return cluster_names.get(value, "a cluster that is gone")
    return value or ""
