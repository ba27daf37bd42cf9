"""The list of libraries, which leads to each one's items, tags, clusters, suggestions and history."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html_join

from kxsite.collections.about import CreditsForm
from kxsite.collections.admin import CollectionAdmin, link
from kxsite.text import counted
from mediaretrieval.admin.base import CurationAdmin, item_count, list_url
from mediaretrieval.admin.forms import SharedForm
from mediaretrieval.admin.tags import vocabulary
from mediaretrieval.fields import TextField
from mediaretrieval.models import Item, Library
from mediaretrieval.services.libraries import changed, recluster


class LibraryForm(CreditsForm, SharedForm):
    description = TextField(required=False)


@admin.register(Library)
class LibraryAdmin(CollectionAdmin, CurationAdmin):
    form = LibraryForm
    list_display = ["title", "is_public", "curate"]
    fields = ["curate", "title", "slug", "description", "is_public", "method", "threshold"]
    when_empty = "No libraries yet. Go back to the site and upload some pictures."
    actions = ["publish", "unpublish", "recluster"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Library]:
        return super().get_queryset(request).annotate(size=item_count("library"))

    def get_urls(self) -> list[URLPattern]:
        tags = path("<int:pk>/tags/", self.admin_site.admin_view(self.tags_view), name="mediaretrieval_library_tags")
        return [tags, *super().get_urls()]

    def tags_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        context = self.admin_site.each_context(request) | {"opts": self.opts}
        return vocabulary(request, get_object_or_404(Library, pk=pk), context)

    def curate(self, library: Any) -> str:
        links = [
            link(list_url("item", library__id__exact=library.pk), counted(library.size, "item")),
            link(reverse("admin:mediaretrieval_library_tags", args=[library.pk]), "Tags"),
            link(list_url("cluster", library__id__exact=library.pk), "Clusters"),
            link(list_url("tagsuggestion", item__library__id__exact=library.pk), "Suggested tags"),
            link(list_url("edit", library__id__exact=library.pk), "History"),
        ]
        return format_html_join(" · ", "{}", ([html] for html in links))

    def save_model(self, request: HttpRequest, obj: Library, form: Any, change: bool) -> None:
        obj.row.update(**form.edited)
        if {"method", "threshold"} & set(form.edited):
            changed(obj, [])
            recluster(obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, where Django would load and list every item, and refuse on account of the history."""
        items = Item.objects.filter(library__in=[library.pk for library in objs])
        return [str(library) for library in objs], {"libraries": len(objs), "items": items.count()}, set(), []

    @admin.action(description="Find clusters again", permissions=["change"])
    def recluster(self, request: HttpRequest, chosen: QuerySet[Library]) -> None:
        for library in chosen:
            recluster(library)
            messages.success(request, f"Finding the clusters of {library} in the background.")
