"""The history of a dataset's edits, with undo."""

from django.contrib import admin
from django.contrib.auth.models import User

from kxsite.collections.admin import HistoryAdmin, link
from rdfsearch.models import Edit


@admin.register(Edit)
class DatasetEditAdmin(HistoryAdmin):
    list_display = ["what", "who", "when", "dataset", "undo_button"]
    list_display_links = None
    list_filter = ["dataset", ("who", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["who", "dataset", "undone_by"]
    fields = ["summary", "who", "when", "dataset"]
    when_empty = "Nothing has been edited yet. Edits of a dataset's entities and features appear here to be undone."

    def what(self, edit: Edit) -> str:
        return link(edit.dataset.editor_url(edit.about), edit.summary) if edit.about else edit.summary

    def undo_edit(self, edit: Edit, who: User) -> Edit:
        from rdfsearch.services.edits import history  # numpy and scipy would slow down every command's start

        return history.undo(edit, who)
