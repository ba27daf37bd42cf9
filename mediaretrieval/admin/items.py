"""The list of items, edited in place or in bulk, and a page's blocks."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.db.models.functions import Concat, Lower
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from kxsite.collections.admin import curator, link
from kxsite.text import counted
from mediaretrieval.admin.base import CurationAdmin, announce, captioned, list_url
from mediaretrieval.admin.clusters import in_use
from mediaretrieval.admin.filters import ClusterFilter, TagFilter, TagLines
from mediaretrieval.admin.forms import SelectionForm, SharedForm
from mediaretrieval.fields import DateField, TagsField, TextField
from mediaretrieval.models import Cluster, Item, Library
from mediaretrieval.services import deletion
from mediaretrieval.services.blocks import blocks_of
from mediaretrieval.services.edits import clusters
from mediaretrieval.services.edits.items import edit_item, set_kept, set_published
from mediaretrieval.services.edits.tags import add_tags, remove_typed_tags

SEPARATORS = 'With commas between. Put quotes round a tag that has a comma in it: "Paris, France".'

BLOCKS_PER_PAGE = 200


class ItemRowForm(SharedForm):
    description = TextField(required=False)
    tags = TagsField(required=False, help_text=SEPARATORS)


class ItemForm(ItemRowForm):
    credit = TextField(required=False, widget=forms.Textarea(attrs={"rows": 1}))
    licence = TextField(required=False, widget=forms.Textarea(attrs={"rows": 1}))
    date = DateField(required=False, help_text="When it was taken or published.")
    camera = TextField(required=False, widget=forms.Textarea(attrs={"rows": 1}))


class TagsForm(SelectionForm):
    tags = TagsField(max_length=1000, help_text=SEPARATORS, widget=forms.TextInput(attrs={"autofocus": True}))


class MoveForm(SelectionForm):
    verb = "Move"
    explanation = "Moved items are pinned, so re-clustering leaves them there."
    cluster = forms.ModelChoiceField(Cluster.objects.none(), required=False, label="To the cluster")
    name = forms.CharField(max_length=200, required=False, label="Or to a new one named")

    def __init__(self, data: Any, count: int, library: Library) -> None:
        super().__init__(data, count)
        choices = in_use().filter(library=library).order_by(Lower(Concat("curator_name", "machine_name")))
        self.fields["cluster"].queryset = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        super().clean()
        if not self.errors and bool(self.cleaned_data["cluster"]) == bool(self.cleaned_data["name"]):
            raise forms.ValidationError("Either choose a cluster or name a new one.")


class DeleteForm(SelectionForm):
    verb = "Delete for good"
    explanation = "This deletes the uploaded files too, and cannot be undone. To hide items, unpublish them."


@admin.register(Item)
class ItemAdmin(CurationAdmin):
    form = ItemForm
    list_display = ["picture", "description", "tags", "placement", "published"]
    list_editable = ["description", "tags", "published"]
    list_filter = ["library", "kind", "status", TagFilter, ClusterFilter, "published", "pinned"]
    search_fields = ["name", "title", "submitted", "address", "description", "tag_lines", "date", "camera"]
    search_help_text = "Searches names, titles, addresses, descriptions, tags, dates and cameras."
    fields = [
        "preview",
        "description",
        "tags",
        "credit",
        "licence",
        "date",
        "camera",
        "published",
        "placement",
        "pinned",
    ]
    readonly_fields = ["preview", "placement"]
    when_empty = "No items yet. Go back to the site and add some pictures or pages."
    actions = ["add_tags", "remove_tags", "move", "pin", "unpin", "publish", "unpublish", "delete_selected"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Item]:
        items = super().get_queryset(request).select_related("library", "cluster")
        return items.alias(tag_lines=TagLines("tags"))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(partial(blocks_page, self))
        return [path("<int:pk>/blocks/", view, name="mediaretrieval_item_blocks"), *super().get_urls()]

    def get_changelist_form(self, request: HttpRequest, **options: Any) -> Any:
        return ItemRowForm

    @admin.display(description="Item", ordering="name")
    def picture(self, item: Item) -> str:
        return captioned(item)

    @admin.display(description="Content")
    def preview(self, item: Item) -> str:
        if item.is_page:
            return link(reverse("admin:mediaretrieval_item_blocks", args=[item.pk]), f"Blocks of {item.caption}")
        return format_html('<img class="preview" src="{}" alt="">', item.preview_url)

    @admin.display(description="Cluster", ordering="cluster_id")
    def placement(self, item: Item) -> str:
        url = list_url("item", library__id__exact=item.library_id, cluster=item.cluster_id or "")
        nowhere = "None" if item.status == Item.Status.READY else item.get_status_display()
        name = link(url, item.cluster) if item.cluster else nowhere
        return format_html('{} <span class="badge">pinned</span>', name) if item.pinned else name

    def save_model(self, request: HttpRequest, obj: Item, form: Any, change: bool) -> None:
        edit_item(obj, curator(request), form.edited)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [str(item) for item in objs], {"items": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Item) -> None:
        deletion.delete_items(Item.objects.filter(pk=obj.pk))

    @admin.action(description="Add tags…", permissions=["change"])
    def add_tags(self, request: HttpRequest, items: QuerySet[Item]) -> HttpResponse | None:
        return self._retag(request, items, add_tags, "Add tags to")

    @admin.action(description="Remove tags…", permissions=["change"])
    def remove_tags(self, request: HttpRequest, items: QuerySet[Item]) -> HttpResponse | None:
        return self._retag(request, items, remove_typed_tags, "Remove tags from")

    def _retag(self, request: HttpRequest, items: QuerySet[Item], verb: Any, title: str) -> HttpResponse | None:
        answer = self.ask(request, items, TagsForm, title)
        if isinstance(answer, HttpResponse):
            return answer
        self.apply(request, items, verb, answer.cleaned_data["tags"])
        return None

    @admin.action(description="Move to a cluster…", permissions=["change"])
    def move(self, request: HttpRequest, items: QuerySet[Item]) -> HttpResponse | None:
        if not (library := self.only_library(request, items)):
            return None
        answer = self.ask(request, items, MoveForm, "Move", library=library)
        if isinstance(answer, HttpResponse):
            return answer
        if target := answer.cleaned_data["cluster"]:
            announce(request, clusters.move_items(curator(request), items, target))
        else:
            self.apply(request, items, clusters.move_to_new_cluster, answer.cleaned_data["name"])
        return None

    @admin.action(description="Pin to their clusters", permissions=["change"])
    def pin(self, request: HttpRequest, items: QuerySet[Item]) -> None:
        self.apply(request, items, clusters.set_pinned, True)

    @admin.action(description="Unpin", permissions=["change"])
    def unpin(self, request: HttpRequest, items: QuerySet[Item]) -> None:
        self.apply(request, items, clusters.set_pinned, False)

    @admin.action(description="Publish", permissions=["change"])
    def publish(self, request: HttpRequest, items: QuerySet[Item]) -> None:
        self.apply(request, items, set_published, True)

    @admin.action(description="Unpublish", permissions=["change"])
    def unpublish(self, request: HttpRequest, items: QuerySet[Item]) -> None:
        self.apply(request, items, set_published, False)

    # This replaces the stock action, whose page lists every row and cannot post back a large selection.
    @admin.action(description="Delete…", permissions=["delete"])
    def delete_selected(self, request: HttpRequest, items: QuerySet[Item]) -> HttpResponse | None:
        answer = self.ask(request, items, DeleteForm, "Delete")
        if isinstance(answer, HttpResponse):
            return answer
        deletion.delete_items(Item.objects.filter(pk__in=items.values("pk")))
        messages.success(request, f"Deleted {counted(answer.cleaned_data['count'], 'item')}.")
        return None


def blocks_page(model_admin: CurationAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    if not model_admin.has_change_permission(request):
        raise PermissionDenied
    item = get_object_or_404(Item.objects.select_related("library"), pk=pk, kind=Item.Kind.PAGE)
    if request.method == "POST":
        key = request.POST.get("keep") or request.POST.get("drop", "")
        edit = set_kept(item, curator(request), key, kept="keep" in request.POST)
        announce(request, edit)
        return HttpResponseRedirect(request.get_full_path() + (f"#block-{key}" if edit else ""))
    context = {
        **model_admin.admin_site.each_context(request),
        "opts": model_admin.opts,
        "title": f"Blocks of {item.caption}",
        "item": item,
        "page": Paginator(blocks_of(item), BLOCKS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return TemplateResponse(request, "admin/mediaretrieval/item/blocks.html", context)
