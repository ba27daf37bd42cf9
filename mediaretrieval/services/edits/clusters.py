"""Overruling the clustering: moves, pins, names and merges."""

from django.contrib.auth.models import User
from django.db.models import Count, QuerySet

from kxsite.text import counted, quoted
from mediaretrieval.models import Cluster, Edit, Item, Library
from mediaretrieval.services import cores
from mediaretrieval.services.edits.history import RowDraft


def move_items(who: User, items: QuerySet[Item], target: Cluster) -> Edit | None:
    """Also pins the items, or the next clustering would put them back."""
    draft = RowDraft(target.library, who)
    count = draft.assign(items, cluster_id=target.pk, pinned=True)
    return draft.save(f"Moved {counted(count, 'item')} to {quoted(target.name)}")


def move_to_new_cluster(library: Library, who: User, items: QuerySet[Item], name: str) -> Edit | None:
    draft = RowDraft(library, who)
    # The name is part of the edit, so that an undo leaves a cluster that nobody cares about.
    target = Cluster.objects.create(library=library, cover=items.first())
    draft.assign(Cluster.objects.filter(pk=target.pk), curator_name=name)
    count = draft.assign(items, cluster_id=target.pk, pinned=True)
    edit = draft.save(f"Moved {counted(count, 'item')} to the new cluster {quoted(name)}")
    cores.record(library, [target])
    return edit


def set_pinned(library: Library, who: User, items: QuerySet[Item], pinned: bool) -> Edit | None:
    draft = RowDraft(library, who)
    count = draft.assign(items, pinned=pinned)
    return draft.save(f"{'Pinned' if pinned else 'Unpinned'} {counted(count, 'item')}")


def rename_cluster(cluster: Cluster, who: User, name: str) -> Edit | None:
    """An empty name hands the naming back to the machine."""
    draft = RowDraft(cluster.library, who, is_single=True)
    row = Cluster.objects.filter(pk=cluster.pk)
    old = row.get()
    if draft.assign(row, curator_name=name) and name and not old.merged.exists():
        cores.record(cluster.library, [old])
    return draft.save(f"Renamed the cluster {quoted(old.name)} to {quoted(name or old.machine_name)}")


def merge_clusters(who: User, clusters: QuerySet[Cluster], target: Cluster) -> Edit | None:
    """A target that only the machine has named takes the curator's name of the largest cluster that has one."""
    draft = RowDraft(target.library, who)
    others = target.library.clusters.filter(pk__in=clusters.values("pk")).exclude(pk=target.pk)
    sources = list(others.alias(size=Count("items")).order_by("-size", "pk"))
    if not sources:
        return None
    cores.record(target.library, [target, *sources])
    if name := next((source.curator_name for source in sources if source.curator_name), ""):
        draft.assign(Cluster.objects.filter(pk=target.pk, curator_name=""), curator_name=name)
    # What was merged into them earlier follows, so that `merged_into` is never more than one step from the end.
    absorbed = Cluster.objects.filter(pk__in=[source.pk for source in sources])
    draft.assign(absorbed | Cluster.objects.filter(merged_into__in=sources), merged_into_id=target.pk)
    draft.assign(Item.objects.filter(cluster__in=sources), cluster_id=target.pk)
    return draft.save(f"Merged {quoted(*(source.name for source in sources))} into {quoted(target.name)}")
