"""The job that makes a library searchable as it now stands, and the one that suggests tags from its index."""

import numpy as np
from django.conf import settings

from kxsite.collections.turns import Turns
from kxsite.engine.batching import batches
from kxsite.jobs.runner import Run
from mediaretrieval import jobs
from mediaretrieval.engine.ranking import LibraryIndex, suggest_tags
from mediaretrieval.engine.ranking.contents import Contents
from mediaretrieval.engine.ranking.suggestions import meaning
from mediaretrieval.models import Library, TagSuggestion
from mediaretrieval.services import libraries, revisions, suggestions
from mediaretrieval.services.builds import INDEX
from mediaretrieval.services.snapshot import Snapshot

State = TagSuggestion.State


def build(run: Run, library: Library) -> None:
    if library.build_revision == library.revision:
        return
    run.progress("Indexing words", 0.1)
    earlier = INDEX.load(library)
    index = _current_index(library, earlier)
    run.progress("Saving", 0.9)
    awaiting, unseen = int(index.awaiting.sum()), int((~index.is_page & ~index.has_picture).sum())
    with INDEX.publishing(run, library, index, awaiting_vectors=awaiting, unseen_images=unseen):
        revisions.forget_old(library)
        if _needs_clustering(earlier, index):
            libraries.queue_clustering(library)
        if settings.PRETRAINED and awaiting:
            jobs.EMBED.enqueue(library)
        jobs.SUGGEST.enqueue(library)


def _current_index(library: Library, earlier: LibraryIndex | None) -> LibraryIndex:
    is_of_use = earlier is not None and (settings.PRETRAINED or not earlier.has_vectors)
    changed = revisions.changed_since(library, library.build_revision) if is_of_use else None
    snapshot = Snapshot.of(library, changed)
    if earlier is None or changed is None:
        return LibraryIndex.of(snapshot.documents, *snapshot.vectors)
    return earlier.updated(Contents.read(snapshot.documents, *snapshot.vectors), changed)


def _needs_clustering(earlier: LibraryIndex | None, index: LibraryIndex) -> bool:
    """Not if no item has changed. Nor yet if an edited text is about to get its vector, and so another build."""
    if earlier is None or not np.array_equal(earlier.ids, index.ids):
        return True
    will_be_built_again = settings.PRETRAINED and index.awaiting.any() and not earlier.awaiting.any()
    return index is not earlier and not will_be_built_again


def suggest(run: Run, library: Library) -> None:
    """A suggestion that a curator has decided keeps its row, and so is not made again, in any spelling."""
    if library.build_revision != library.revision or (index := INDEX.load(library)) is None:
        return  # the build that is on its way queues this job again
    run.progress("Comparing tags", 0.2)
    wanted = {(found.id, found.tag): found.confidence for found in suggest_tags(index)}
    rows = TagSuggestion.objects.filter(item__library=library).values_list("pk", "item", "tag", "state")
    known = {(item, tag): (pk, state) for pk, item, tag, state in rows}
    rejected = {(item, meaning(tag)) for (item, tag), (_, state) in known.items() if state == State.REJECTED}
    rejecting = {item for item, _ in rejected}
    for item, tag in [key for key in wanted if key[0] in rejecting]:
        if (item, meaning(tag)) in rejected:
            del wanted[item, tag]
    as_indexed, turns = library.row.filter(revision=library.build_revision), Turns(library, run.publishing)
    if not as_indexed.exists():
        return
    suggestions.remove(
        turns, [pk for key, (pk, state) in known.items() if key not in wanted and state == State.PENDING]
    )
    for batch in batches(key for key in wanted if key not in known):
        new = [TagSuggestion(item_id=item, tag=tag, score=wanted[item, tag]) for item, tag in batch]
        with turns.take():
            if not as_indexed.exists():
                return
            TagSuggestion.objects.bulk_create(new, ignore_conflicts=True)
