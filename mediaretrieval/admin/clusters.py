"""The list of clusters, where they are named and merged."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from kxsite.collections.admin import curator, link
from kxsite.text import counted
from mediaretrieval.admin.base import CurationAdmin, announce, item_count, list_url, thumbnail
from mediaretrieval.admin.forms import SelectionForm, SharedForm
from mediaretrieval.models import Cluster
from mediaretrieval.services.edits.clusters import merge_clusters, rename_cluster


def in_use() -> QuerySet[Any]:
    """The clusters, each with its `size`, less those that are kept only for the history's sake."""
    return (
        Cluster.objects.filter(merged_into=None).annotate(size=item_count("cluster")).exclude(size=0, curator_name="")
    )


class ClusterForm(SharedForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["curator_name"].widget.attrs["placeholder"] = self.instance.machine_name


class MergeForm(SelectionForm):
    verb = "Merge"
    explanation = (
        "Their items stay together through re-clustering. A name that a curator gave is kept over one that KX gave."
    )
    target = forms.ModelChoiceField(Cluster.objects.none(), widget=forms.RadioSelect, label="Merge into")

    def __init__(self, data: Any, count: int, clusters: QuerySet[Cluster]) -> None:
        super().__init__(data, count)
        self.fields["target"].queryset = clusters  # type: ignore[attr-defined]
        self.initial["target"] = clusters.exclude(curator_name="").first() or clusters.first()


@admin.register(Cluster)
class ClusterAdmin(CurationAdmin):
    form = ClusterForm
    list_display = ["picture", "curator_name", "members", "library"]
    list_editable = ["curator_name"]
    list_filter = ["library"]
    search_fields = ["curator_name", "machine_name"]
    fields = ["picture", "curator_name", "members", "library"]
    readonly_fields = ["picture", "members", "library"]
    when_empty = "No clusters yet. They are found once a library has items."
    actions = ["merge"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Cluster]:
        return (
            in_use()
            .filter(library__is_deleted=False)
            .select_related("library", "cover__library")
            .order_by("-size", "pk")
        )

    @admin.display(description="Cover")
    def picture(self, cluster: Cluster) -> str:
        return thumbnail(cluster.cover, str(cluster)) if cluster.cover else "No cover"

    @admin.display(description="Items", ordering="size")
    def members(self, cluster: Any) -> str:
        url = list_url("item", library__id__exact=cluster.library_id, cluster=cluster.pk)
        return link(url, counted(cluster.size, "item"))

    def save_model(self, request: HttpRequest, obj: Cluster, form: Any, change: bool) -> None:
        if "curator_name" in form.edited:
            rename_cluster(obj, curator(request), form.edited["curator_name"])

    @admin.action(description="Merge…", permissions=["change"])
    def merge(self, request: HttpRequest, clusters: QuerySet[Cluster]) -> HttpResponse | None:
        if clusters.count() < 2:
            messages.error(request, "Select two or more clusters.")
        elif self.only_library(request, clusters):
            answer = self.ask(request, clusters, MergeForm, "Merge", clusters=clusters)
            if isinstance(answer, HttpResponse):
                return answer
            announce(request, merge_clusters(curator(request), clusters, answer.cleaned_data["target"]))
        return None
