"""The history of edits, with undo."""

from typing import Any, cast

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest

from rdfsearch.admin.rows import RowsAdmin, editor_link, row_button
from rdfsearch.models import Edit


@admin.register(Edit)
class DatasetEditAdmin(RowsAdmin):
    list_display = ["what", "who", "when", "dataset", "undo_button"]
    list_filter = ["dataset", ("who", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["who", "dataset", "undone_by"]
    search_fields = ["summary"]
    fields = ["summary", "who", "when", "dataset"]
    when_empty = "Nothing has been edited yet. Edits of a dataset's entities and features appear here to be undone."
    actions = ["undo"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def what(self, edit: Edit) -> str:
        return editor_link(edit, edit.summary) if edit.about else edit.summary

    @admin.display(description="")
    def undo_button(self, edit: Edit) -> str:
        return "Undone" if hasattr(edit, "undone_by") else row_button("undo", edit)

    @admin.action(description="Undo", permissions=["change"])
    def undo(self, request: HttpRequest, edits: QuerySet[Edit]) -> None:
        from rdfsearch.services.edits import history  # numpy and scipy would slow down every command's start

        for edit in edits.order_by("-pk"):
            try:
                messages.success(request, f"{history.undo(edit, cast(User, request.user))}.")
            except history.RefusedError as refusal:
                messages.error(request, f"Not undone: {edit}. {refusal}")
