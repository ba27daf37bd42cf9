"""The job that keeps a library's clusters: it places new items, or clusters afresh, and renews names and covers."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from kxsite.collections.turns import Turns
from kxsite.engine.batching import batches
from kxsite.engine.text import wordnet
from kxsite.jobs.runner import Run
from mediaretrieval.engine import clustering
from mediaretrieval.engine.clustering import FoundCluster, Items, Previous
from mediaretrieval.models import Change, Cluster, Item, Library
from mediaretrieval.services import cores, libraries
from mediaretrieval.services.edits.writing import pending
from mediaretrieval.services.snapshot import Snapshot

# Clustering afresh only after such growth keeps clusters steady, and the total cost in proportion to the size.
GROWTH = 1.5
NAMED_AT_ONCE = 50  # clusters
UNNAMED = "", None  # a cluster's name and cover


class Placement(NamedTuple):
    cluster: int | None
    is_pinned: bool
    named_cluster: int | None


Placements = dict[int, Placement]  # by item


def cluster_library(run: Run, library: Library) -> None:
    """It saves in many transactions, and each leaves the library fit to be shown."""
    run.progress("Comparing the items", 0.1)
    known = set(library.clusters.values_list("pk", flat=True))
    snapshot, before = Snapshot.of(library), _placements(library.items.all())
    afresh = run.arguments["afresh"] or _has_outgrown_its_clusters(library, snapshot)
    groups = _groups(library, snapshot, before, afresh) if snapshot.documents else []
    run.progress("Saving", 0.9)
    turns = Turns(library, run.publishing)
    by_id = _with_rows(turns, library, groups)
    _move_items(turns, library, by_id, before, afresh)
    _name_clusters(turns, library, by_id)
    _delete_unused(turns, library, known | by_id.keys())
    if afresh:
        with turns.take():
            library.row.update(clustered_size=len(snapshot.documents), clustered_vectors=snapshot.vector_count)


def _has_outgrown_its_clusters(library: Library, snapshot: Snapshot) -> bool:
    more_will_come = settings.PRETRAINED and snapshot.awaiting_vectors and not library.encoder_failure
    knows_more = snapshot.vector_count > GROWTH * library.clustered_vectors and not more_will_come
    return knows_more or len(snapshot.documents) > GROWTH * library.clustered_size


def _placements(items: QuerySet[Item]) -> Placements:
    rows = items.order_by().values_list("pk", "cluster", "pinned", "named_cluster")
    return {row[0]: Placement(*row[1:]) for row in rows}


def _groups(library: Library, snapshot: Snapshot, placements: Placements, afresh: bool) -> list[FoundCluster]:
    items = Items.of(wordnet.load(), snapshot.documents, *snapshot.vectors)
    shown = {pk: placements[pk] for pk in items.ids if pk in placements}
    homes = {pk: placement.cluster for pk, placement in shown.items() if placement.cluster}
    previous = Previous(
        clusters=homes,
        cores=cores.by_item(library, homes),
        pinned={pk for pk, placement in shown.items() if placement.is_pinned},
        named=set(library.clusters.exclude(curator_name="").values_list("pk", flat=True)),
        merged=set(library.clusters.exclude(merged=None).values_list("pk", flat=True)),
    )
    if afresh:
        return clustering.cluster(items, library.method, library.threshold, previous)
    loose = [pk for pk in items.ids if pk not in previous.clusters]
    return clustering.join(items, library.method, library.threshold, previous, loose)


def _with_rows(turns: Turns, library: Library, groups: list[FoundCluster]) -> dict[int, FoundCluster]:
    """The groups by the ids of their clusters, of which the new ones are made."""
    existing = set(library.clusters.values_list("pk", flat=True))
    by_id = {group.id: group for group in groups if group.id in existing}
    for batch in batches(group for group in groups if group.id not in existing):
        with turns.take():
            rows = Cluster.objects.bulk_create(Cluster(library=library) for _ in batch)
        by_id |= {row.pk: group for row, group in zip(rows, batch, strict=True)}
    return by_id


def _move_items(
    turns: Turns, library: Library, groups: dict[int, FoundCluster], before: Placements, afresh: bool
) -> None:
    """An item's `named_cluster` lets its withdrawal blank the name that was made from it."""
    found = {member: pk for pk, group in groups.items() for member in group.members}
    unsettled = [
        pk
        for pk, was in before.items()
        if was.named_cluster != found.get(pk) or (was.cluster != found.get(pk) and (afresh or pk in found))
    ]
    for batch in batches(sorted(unsettled, key=lambda pk: found.get(pk, 0))):
        with turns.take():
            now = _placements(Item.objects.filter(pk__in=batch))
            named = {pk: found.get(pk) for pk in now if found.get(pk) != now[pk].named_cluster}
            libraries.withdraw(library, Item.objects.filter(pk__in=named))  # their old names would lose that guard
            _assign("named_cluster", named)
            # An item that a curator has pinned, or has moved while this job ran, stays where it is.
            free = [pk for pk in now if now[pk].cluster == before[pk].cluster and not now[pk].is_pinned]
            _assign("cluster", _homes({pk: found.get(pk) for pk in free if afresh or pk in found}))
            library.row.update(cluster_revision=F("cluster_revision") + 1)


def _homes(found: dict[int, int | None]) -> dict[int, int | None]:
    """A curator may have merged a cluster into another while this job ran."""
    merges = dict(Cluster.objects.filter(pk__in=set(filter(None, found.values()))).values_list("pk", "merged_into"))
    return {pk: cluster and (merges[cluster] or cluster) for pk, cluster in found.items()}


def _name_clusters(turns: Turns, library: Library, groups: dict[int, FoundCluster]) -> None:
    wanted = {pk: (group.name, group.cover) for pk, group in groups.items()}
    rows = library.clusters.values_list("pk", "machine_name", "cover")
    for batch in batches([pk for pk, name, cover in rows if (name, cover) != wanted.get(pk, UNNAMED)], NAMED_AT_ONCE):
        with turns.take():
            # A member that was withdrawn while this job ran must not speak through the name. The next run names it.
            members = Item.objects.shown().filter(named_cluster__in=batch).order_by()
            quoted = Counter(members.values_list("named_cluster", flat=True))
            for pk in batch:
                name, cover = wanted[pk] if pk in groups and quoted[pk] == len(groups[pk].members) else UNNAMED
                Cluster.objects.filter(pk=pk).update(machine_name=name, cover=cover)


def _assign(field: str, clusters: dict[int, int | None]) -> None:
    members = defaultdict(list)
    for pk, cluster in clusters.items():
        members[cluster].append(pk)
    for cluster, pks in members.items():
        Item.with_deleted.filter(pk__in=pks).update(**{field: cluster})


def _delete_unused(turns: Turns, library: Library, known: set[int]) -> None:
    """Delete the empty clusters that no curator has had a hand in. A newer one may be about to get its items."""
    untouched = Q(curator_name="", merged_into=None, merged=None) & ~Exists(
        Change.objects.filter(cluster=OuterRef("pk"))
    )
    unused = library.clusters.filter(untouched, items=None)
    for batch in batches(known.intersection(unused.values_list("pk", flat=True))):
        with turns.take():
            if not pending(library).exists():
                unused.filter(pk__in=batch).delete()
