"""Which items a curator meant by naming or merging a cluster."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db.models import Q

from kxsite.collections.turns import Turns
from kxsite.engine.batching import batches
from mediaretrieval.models import Cluster, ClusterCore, Item, Library


def record(library: Library, clusters: Sequence[Cluster]) -> None:
    """Note the clusters' members. Those that came by a merge stay with the core that they came in, for an undo."""
    members, turns = defaultdict(set), Turns(library)
    for pk, cluster in Item.objects.filter(cluster__in=clusters).order_by().values_list("pk", "cluster"):
        members[cluster].add(pk)
    absorbed = ClusterCore.objects.filter(cluster__merged_into__in=clusters)
    for cluster, items in absorbed.values_list("cluster__merged_into", "items"):
        members[cluster].difference_update(items)
    for batch in batches(cluster.pk for cluster in clusters):
        with turns.take():
            present = Cluster.objects.filter(pk__in=batch).values_list("pk", flat=True)
            rows = [ClusterCore(cluster_id=pk, items=sorted(members[pk])) for pk in present]
            ClusterCore.objects.bulk_create(
                rows, update_conflicts=True, update_fields=["items"], unique_fields=["cluster"]
            )


def by_item(library: Library, homes: Mapping[int, int]) -> dict[int, int]:
    """The named or merged cluster that each item is of the core of. Of several, the one that it is in now."""
    curated = library.clusters.filter(~Q(curator_name="") | Q(merged_into__isnull=False) | Q(merged__isnull=False))
    rows = ClusterCore.objects.filter(cluster__in=curated).values_list("cluster", "cluster__merged_into", "items")
    cores: dict[int, int] = {}
    for own, merged_into, items in rows:
        cluster = merged_into or own
        cores |= {item: cluster for item in items if item not in cores or homes.get(item) == cluster}
    return cores
