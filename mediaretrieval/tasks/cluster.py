"""The job that keeps a library's clusters: it places new items, or clusters afresh, and renews names and covers."""

from collections import defaultdict

from django.conf import settings
from django.db.models import F, Q

from kxsite.engine.text import wordnet
from kxsite.jobs.runner import Run
from mediaretrieval.engine import clustering
from mediaretrieval.engine.clustering import FoundCluster, Items, Previous
from mediaretrieval.models import Change, Cluster, Item, Library
from mediaretrieval.services.snapshot import Snapshot

# Clustering afresh only after such growth keeps clusters steady, and the total cost in proportion to the size.
GROWTH = 1.5
ROWS_PER_QUERY = 500

Placements = dict[int, tuple[int | None, bool]]  # each published item's cluster, and whether it is pinned


def cluster_library(run: Run, library: Library) -> None:
    run.progress("Comparing the items", 0.1)
    before, snapshot = _placements(library), Snapshot.of(library)
    afresh = run.arguments["afresh"] or _has_outgrown_its_clusters(library, snapshot)
    groups = _groups(library, snapshot, before, afresh) if snapshot.documents else []
    run.progress("Saving", 0.9)
    sizes = {"clustered_size": len(snapshot.documents), "clustered_vectors": snapshot.vector_count} if afresh else {}
    with run.publishing():
        # The update also takes the lock that a curator's edit waits for.
        library.row.update(cluster_revision=F("cluster_revision") + 1, **sizes)
        now = _placements(library)
        homes = _save_clusters(library, groups, now)
        # An item that a curator has pinned, or has moved while this job ran, stays where it is.
        free = {pk: home for pk, (home, pinned) in now.items() if not pinned and before.get(pk) == (home, False)}
        _assign("cluster", {pk: homes.get(pk) for pk, home in free.items() if homes.get(pk) != home})
        if afresh:
            library.items.withheld().filter(pinned=False).update(cluster=None)
        _delete_unused(library)


def _has_outgrown_its_clusters(library: Library, snapshot: Snapshot) -> bool:
    more_will_come = settings.PRETRAINED and snapshot.awaiting_vectors and not library.encoder_failure
    knows_more = snapshot.vector_count > GROWTH * library.clustered_vectors and not more_will_come
    return knows_more or len(snapshot.documents) > GROWTH * library.clustered_size


def _placements(library: Library) -> Placements:
    rows = library.items.shown().values_list("pk", "cluster", "pinned")
    return {pk: (cluster, pinned) for pk, cluster, pinned in rows}


def _groups(library: Library, snapshot: Snapshot, placements: Placements, afresh: bool) -> list[FoundCluster]:
    items = Items.of(wordnet.load(), snapshot.documents, snapshot.sentences, snapshot.pictures, snapshot.passages)
    previous = Previous(
        clusters={pk: cluster for pk, (cluster, _) in placements.items() if cluster},
        pinned={pk for pk, (_, pinned) in placements.items() if pinned},
        named=set(library.clusters.exclude(curator_name="").values_list("pk", flat=True)),
        merged=set(library.clusters.exclude(merged=None).values_list("pk", flat=True)),
    )
    if afresh:
        return clustering.cluster(items, library.method, library.threshold, previous)
    loose = [pk for pk in items.ids if pk not in previous.clusters]
    return clustering.join(items, library.method, library.threshold, previous, loose)


def _save_clusters(library: Library, groups: list[FoundCluster], now: Placements) -> dict[int, int]:
    """Write the names and covers, and return each member's cluster."""
    known = library.clusters.in_bulk()
    rows = [known.get(group.id) or Cluster(library=library) for group in groups]
    renewed = []
    for row, group in zip(rows, groups, strict=True):
        # A member that was withdrawn while this job ran must not speak through the name. The next run names it.
        face = (group.name, group.cover) if all(member in now for member in group.members) else ("", None)
        if row.pk and face != (row.machine_name, row.cover_id):
            renewed.append(row)
        row.machine_name, row.cover_id = face
    Cluster.objects.bulk_update(renewed, ["machine_name", "cover"], batch_size=ROWS_PER_QUERY)
    Cluster.objects.bulk_create([row for row in rows if row.pk is None], batch_size=ROWS_PER_QUERY)
    members = [(member, row) for row, group in zip(rows, groups, strict=True) for member in group.members]
    _record_whom_names_quote(library, {member: row.pk for member, row in members})
    return {member: row.merged_into_id or row.pk for member, row in members}


def _record_whom_names_quote(library: Library, quoted: dict[int, int]) -> None:
    """Lets unpublishing an item blank the name that was made from it. Clusters that were not named lose theirs."""
    quoting = library.items.exclude(named_cluster=None)
    before = dict(quoting.values_list("pk", "named_cluster"))
    _assign("named_cluster", {pk: quoted.get(pk) for pk in before | quoted if quoted.get(pk) != before.get(pk)})
    library.clusters.exclude(pk__in=quoting.values("named_cluster")).update(machine_name="", cover=None)


def _assign(field: str, clusters: dict[int, int | None]) -> None:
    members = defaultdict(list)
    for pk, cluster in clusters.items():
        members[cluster].append(pk)
    for cluster, pks in members.items():
        for start in range(0, len(pks), ROWS_PER_QUERY):
            Item.objects.filter(pk__in=pks[start : start + ROWS_PER_QUERY]).update(**{field: cluster})


def _delete_unused(library: Library) -> None:
    """Delete the empty clusters that no curator has had a hand in."""
    in_history = Change.objects.filter(edit__library=library).exclude(cluster=None).values("cluster")
    untouched = Q(curator_name="", merged_into=None, merged=None) & ~Q(pk__in=in_history)
    library.clusters.filter(untouched, items=None).delete()
