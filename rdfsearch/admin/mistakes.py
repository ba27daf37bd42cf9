"""The queue of mistakes that visitors have reported."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from rdfsearch.admin.rows import RowsAdmin, editor_link, row_button
from rdfsearch.models import Mistake

State = Mistake.State


@admin.register(Mistake)
class MistakeAdmin(RowsAdmin):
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
        return editor_link(mistake, mistake.name)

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
