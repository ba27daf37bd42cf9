"""What the admin's lists of both apps are made from."""

from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme

from kxsite.auth import is_curator
from kxsite.collections.about import CREDITS, CreditsForm
from kxsite.collections.deletion import delete_collection
from kxsite.collections.models import Collection, EditRefusedError, HistoryEntry

MAX_ID_DIGITS = 18  # a longer number overflows the database's integers


def curator(request: HttpRequest) -> User:
    return cast(User, request.user)


def link(url: str, text: object) -> str:
    return format_html('<a href="{}">{}</a>', url, text)


def row_button(action: str, row: Model, label: str = "", quiet: bool = True) -> str:
    """A button that runs one of the list's actions on its own row. `label` is what a screen reader says."""
    html = '<button class="button{}" name="row_action" value="{}:{}" aria-label="{}">{}</button>'
    text = action.capitalize()
    return format_html(html, " quiet" if quiet else "", action, row.pk, label or f"{text}: {row}", text)


class RowActionAdmin(admin.ModelAdmin):
    """A list whose rows are not made in the admin, and may have a `row_button`."""

    when_empty: str  # what to do next
    list_per_page = 50

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if "row_action" not in request.POST:
            title = {"title": str(self.opts.verbose_name_plural).capitalize()}
            return super().changelist_view(request, title | (extra_context or {}))
        name, _, pk = request.POST["row_action"].partition(":")
        if (action := self.get_actions(request).get(name)) and pk.isdecimal() and len(pk) <= MAX_ID_DIGITS:
            action[0](self, request, self.get_queryset(request).filter(pk=pk))
        back = request.POST.get("next", "")
        return HttpResponseRedirect(back if url_has_allowed_host_and_scheme(back, None) else request.get_full_path())


class ReadOnlyRowsAdmin(RowActionAdmin):
    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """The list's actions change it; a row has no form."""
        return obj is None and super().has_change_permission(request)


class HistoryAdmin(ReadOnlyRowsAdmin):
    search_fields = ["summary"]
    actions = ["undo"]

    def undo_edit(self, edit: Any, who: User) -> HistoryEntry:
        """Returns the entry that records the undoing, or raises `EditRefusedError`."""
        raise NotImplementedError

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description="")
    def undo_button(self, edit: HistoryEntry) -> str:
        return "Undone" if hasattr(edit, "undone_by") else row_button("undo", edit)

    @admin.action(description="Undo", permissions=["change"])
    def undo(self, request: HttpRequest, edits: QuerySet[Any]) -> None:
        for edit in edits.order_by("-pk"):
            try:
                messages.success(request, f"{self.undo_edit(edit, curator(request))}.")
            except EditRefusedError as error:
                messages.error(request, f"Not undone: {edit}. {error}")


class CollectionForm(CreditsForm, forms.ModelForm):
    pass


class CollectionAdmin(RowActionAdmin):
    """Deleting goes the same way as on the collection's own page, so that its jobs and files follow."""

    form: type[forms.ModelForm] = CollectionForm
    list_filter = ["is_public"]
    search_fields = ["title", "slug"]
    readonly_fields = ["curate", "present_cover"]
    actions = ["publish", "unpublish"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        cover = ["present_cover", "remove_cover"] if obj.has_cover else []
        return [*super().get_fields(request, obj), *CREDITS, "new_cover", *cover]

    def present_cover(self, collection: Collection) -> str:
        return format_html('<img class="thumbnail" src="{}" alt="">', collection.cover_url)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        form.save_cover(form.instance)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return is_curator(request.user)

    def has_publish_permission(self, request: HttpRequest) -> bool:
        return is_curator(request.user)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """To be refused a slug would tell an editor that a private collection has it."""
        return [*self.readonly_fields, *([] if is_curator(request.user) else ["slug", "is_public"])]

    def delete_model(self, request: HttpRequest, obj: Collection) -> None:
        delete_collection(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for collection in queryset:
            delete_collection(collection)

    @admin.action(description="Publish", permissions=["publish"])
    def publish(self, request: HttpRequest, collections: QuerySet[Any]) -> None:
        for collection in collections:
            collection.set_public(True)
            messages.success(request, f"Published {collection}.")

    @admin.action(description="Unpublish", permissions=["publish"])
    def unpublish(self, request: HttpRequest, collections: QuerySet[Any]) -> None:
        for collection in collections:
            collection.set_public(False)
            messages.success(request, f"Unpublished {collection}.")
