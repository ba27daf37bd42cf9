"""The job that makes a library searchable as it now stands, and the one that suggests tags from its index."""

from django.conf import settings

from kxsite.jobs.runner import Run
from mediaretrieval import jobs
from mediaretrieval.engine.ranking import LibraryIndex, suggest_tags
from mediaretrieval.engine.ranking.suggestions import meaning
from mediaretrieval.models import Library, TagSuggestion
from mediaretrieval.services import libraries
from mediaretrieval.services.builds import INDEX
from mediaretrieval.services.snapshot import Snapshot

ROWS_PER_QUERY = 500
State = TagSuggestion.State


def build(run: Run, library: Library) -> None:
    if library.build_revision == library.revision:
        return
    run.progress("Indexing words", 0.1)
    snapshot = Snapshot.of(library)
    index = LibraryIndex.of(snapshot.documents, snapshot.sentences, snapshot.pictures, snapshot.passages)
    run.progress("Saving", 0.9)
    fields = {"awaiting_vectors": snapshot.awaiting_vectors, "unseen_images": snapshot.unseen}
    with INDEX.publishing(run, library, index, **fields):
        libraries.queue_clustering(library)
        if settings.PRETRAINED and snapshot.awaiting_vectors:
            jobs.EMBED.enqueue(library)
        jobs.SUGGEST.enqueue(library)


def suggest(run: Run, library: Library) -> None:
    """A suggestion that a curator has decided keeps its row, and so is not made again, in any spelling."""
    if library.build_revision != library.revision or (index := INDEX.load(library)) is None:
        return  # the build that is on its way queues this job again
    run.progress("Comparing tags", 0.2)
    wanted = {(found.id, found.tag): found.confidence for found in suggest_tags(index)}
    with run.publishing():
        if not Library.objects.select_for_update().filter(pk=library.pk, revision=library.build_revision):
            return
        rows = TagSuggestion.objects.filter(item__library=library).values_list("pk", "item", "tag", "state")
        known = {(item, tag): (pk, state) for pk, item, tag, state in rows}
        rejected = {(item, meaning(tag)) for (item, tag), (_, state) in known.items() if state == State.REJECTED}
        rejecting = {item for item, _ in rejected}
        for item, tag in [key for key in wanted if key[0] in rejecting]:
            if (item, meaning(tag)) in rejected:
                del wanted[item, tag]
        stale = [pk for key, (pk, state) in known.items() if key not in wanted and state == State.PENDING]
        for start in range(0, len(stale), ROWS_PER_QUERY):
            TagSuggestion.objects.filter(pk__in=stale[start : start + ROWS_PER_QUERY]).delete()
        new = [TagSuggestion(item_id=key[0], tag=key[1], score=wanted[key]) for key in wanted if key not in known]
        TagSuggestion.objects.bulk_create(new, batch_size=ROWS_PER_QUERY)
