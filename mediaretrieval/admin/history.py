"""The history of edits, with undo."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from mediaretrieval.admin.base import CurationAdmin, curator, row_button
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
class LibraryEditAdmin(CurationAdmin):
    list_display = ["summary", "who", "when", "library", "undo_button"]
    list_filter = ["library", EditsOfItemFilter, EditsOfClusterFilter, ("who", admin.RelatedOnlyFieldListFilter)]
    search_fields = ["summary"]
    fields = ["summary"]
    when_empty = "Nothing has been edited yet. Edits of items, tags and clusters appear here, and can be undone."
    actions = ["undo"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Edit]:
        return super().get_queryset(request).select_related("who", "library", "undone_by")

    def has_change_permission(self, request: HttpRequest, obj: Edit | None = None) -> bool:
        """Undoing is a change to the history; an edit's own row never changes."""
        return obj is None and super().has_change_permission(request)

    @admin.display(description="")
    def undo_button(self, edit: Edit) -> str:
        return "Undone" if hasattr(edit, "undone_by") else row_button("undo", edit.pk, "Undo", f"Undo: {edit}")

    @admin.action(description="Undo", permissions=["change"])
    def undo(self, request: HttpRequest, edits: QuerySet[Edit]) -> None:
        for edit in edits.order_by("-pk"):
            try:
                messages.success(request, f"{history.undo(edit, curator(request))}.")
            except history.CannotUndo as refusal:
                messages.error(request, f"Not undone: {edit}. {refusal}")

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
