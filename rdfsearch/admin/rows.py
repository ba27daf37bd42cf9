"""Lists whose rows are only read, and have buttons."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme

from rdfsearch.models import Edit, Mistake


def row_button(action: str, row: Edit | Mistake) -> str:
    """A button that runs one of the list's actions on its own row."""
    html = '<button class="button quiet" name="row_action" value="{0}:{1}" aria-label="{2}: {3}">{2}</button>'
    return format_html(html, action, row.pk, action.capitalize(), row)


def editor_link(row: Edit | Mistake, text: str) -> str:
    url = reverse("admin:rdfsearch_dataset_entity", args=[row.dataset_id, row.about])
    return format_html('<a href="{}">{}</a>', url, text)


class RowsAdmin(admin.ModelAdmin):
    when_empty: str  # what to do next
    change_list_template = "admin/rdfsearch/rows.html"
    list_display_links = None
    list_per_page = 50

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """The list's actions change it; a row has no form."""
        return obj is None and super().has_change_permission(request)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if "row_action" not in request.POST:
            return super().changelist_view(request, {"title": str(self.opts.verbose_name_plural).capitalize()})
        name, _, pk = request.POST["row_action"].partition(":")
        if (action := self.get_actions(request).get(name)) and pk.isdecimal():
            action[0](self, request, self.get_queryset(request).filter(pk=pk[:18]))
        back = request.POST.get("next", "")
        return HttpResponseRedirect(back if url_has_allowed_host_and_scheme(back, None) else request.get_full_path())
