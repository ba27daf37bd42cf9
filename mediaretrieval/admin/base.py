"""What the pages of a library's parts have in common."""

from collections.abc import Callable
from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db import transaction
from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from kxsite.collections.admin import RowActionAdmin, curator, link
from kxsite.text import counted
from mediaretrieval.admin.forms import RowsFormSet, SelectionForm
from mediaretrieval.models import Edit, Item, Library
from mediaretrieval.services.edits.writing import SUBJECTS


def item_count(owner: str) -> Subquery:
    """Of a library or a cluster. A join would group by every column of the list, which takes several times as long."""
    items = Item.objects.filter(**{owner: OuterRef("pk")}).order_by()
    return Subquery(items.values(count=Func("pk", function="COUNT")), output_field=IntegerField())


def list_url(model_name: str, **filters: object) -> str:
    return f"{reverse(f'admin:mediaretrieval_{model_name}_changelist')}?{urlencode(cast(Any, filters))}"


def thumbnail(item: Item, alt: str) -> str:
    return format_html('<img class="thumbnail" src="{}" alt="{}" loading="lazy">', item.thumbnail_url, alt)


def captioned(item: Item) -> str:
    return format_html('{}<span class="item-name">{}</span>', thumbnail(item, ""), item.title or item.name)


def announce(request: HttpRequest, *edits: Edit | None) -> None:
    if not any(edits):
        messages.warning(request, "There was nothing to change.")
    for edit in filter(None, edits):
        url = reverse("admin:mediaretrieval_edit_change", args=[edit.pk])
        messages.success(request, format_html("{}. {}", edit, link(url, "Review or undo")))


class CurationAdmin(RowActionAdmin):
    show_facets = admin.ShowFacets.NEVER  # a count for each choice of each filter is too slow on a large library

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_changelist_form(self, request: HttpRequest, **options: Any) -> Any:
        return self.form

    def get_changelist_formset(self, request: HttpRequest, **options: Any) -> Any:
        return super().get_changelist_formset(request, formset=RowsFormSet, **options)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if "_save" not in request.POST or "index" in request.POST or "row_action" in request.POST:
            return super().changelist_view(request, extra_context)  # an action takes short transactions of its own
        # One transaction, so that what a form has checked still holds when it is saved.
        with transaction.atomic():
            response = super().changelist_view(request, extra_context)
        changelist = getattr(response, "context_data", {}).get("cl")
        if changelist and changelist.formset:
            # Django pairs the returned forms with a fresh page of rows, which another curator may have shifted.
            changelist.result_list = [form.instance for form in changelist.formset]
        return response

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        if self.model not in SUBJECTS:
            return super().history_view(request, object_id, extra_context)
        return HttpResponseRedirect(list_url("edit", **{str(self.opts.model_name): object_id}))

    def libraries_of(self, rows: QuerySet) -> QuerySet[Library]:
        return Library.objects.filter(pk__in=rows.values(SUBJECTS[self.model][1])).order_by("pk")

    def apply(self, request: HttpRequest, rows: QuerySet, verb: Callable[..., Edit | None], *arguments: Any) -> None:
        """Each library has its own history, so a selection that spans several makes an edit in each."""
        edits = [verb(library, curator(request), rows, *arguments) for library in self.libraries_of(rows)]
        announce(request, *edits)

    def only_library(self, request: HttpRequest, rows: QuerySet) -> Library | None:
        """The rows' library; or None, with a message, unless they have exactly one."""
        libraries = list(self.libraries_of(rows))
        if len(libraries) != 1:
            messages.error(request, f"Select {self.opts.verbose_name_plural} of one library.")
            return None
        return libraries[0]

    def ask(
        self, request: HttpRequest, rows: QuerySet, form_class: type[SelectionForm], title: str, **options: Any
    ) -> forms.Form | TemplateResponse:
        """An action's answered form, or else the page that asks for it."""
        count = rows.count()
        form = form_class(request.POST if "count" in request.POST else None, count=count, **options)
        if form.is_valid():
            return form
        carried = ("action", "select_across", ACTION_CHECKBOX_NAME)
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": f"{title} {counted(count, str(self.opts.verbose_name))}",
            "form": form,
            "thumbnails": [thumbnail(item, item.name) for item in rows[:12]] if self.model is Item else [],
            "selection": [(name, value) for name in carried for value in request.POST.getlist(name)],
        }
        return TemplateResponse(request, "admin/mediaretrieval/ask.html", context)
