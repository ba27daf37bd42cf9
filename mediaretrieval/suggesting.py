"""The job that refills a library's queue of suggested tags."""

from kxsite.jobs.running import Run
from mediaretrieval.live import live_index
from mediaretrieval.models import Library, TagSuggestion
from mediaretrieval.ranking import suggest_tags
from mediaretrieval.ranking.suggestions import meaning

ROWS_A_QUERY = 500
State = TagSuggestion.State


def suggest(run: Run, library: Library) -> None:
    """A suggestion that a curator has decided keeps its row, and so is not made again, in any spelling."""
    if library.build_revision != library.revision or (index := live_index(library)) is None:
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
        for start in range(0, len(stale), ROWS_A_QUERY):
            TagSuggestion.objects.filter(pk__in=stale[start : start + ROWS_A_QUERY]).delete()
        new = [TagSuggestion(item_id=key[0], tag=key[1], score=wanted[key]) for key in wanted if key not in known]
        TagSuggestion.objects.bulk_create(new, batch_size=ROWS_A_QUERY)
