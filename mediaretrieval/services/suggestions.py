"""Keeping the suggested tags that await a decision true to the items that are shown."""

from collections.abc import Iterable

from django.db.models import QuerySet

from kxsite.collections.turns import Turns
from kxsite.engine.batching import batches
from mediaretrieval.models import Library, TagSuggestion


def undecided() -> QuerySet[TagSuggestion]:
    return TagSuggestion.objects.filter(state=TagSuggestion.State.PENDING, item__published=True, item__deleted=None)


def forget_tags(library: Library, withdrawn: Iterable[list[str]]) -> None:
    """Stop suggesting the tags that only withdrawn items had, or accepting one would publish a word of theirs.

    The next build would see to it too, so nothing is lost if this is cut short.
    """
    waiting = undecided().filter(item__library=library)
    orphans = {tag for tags in withdrawn for tag in tags}
    if orphans:
        orphans &= set(waiting.values_list("tag", flat=True).distinct())
    if orphans:
        orphans -= {tag for tags in library.items.shown().order_by().values_list("tags", flat=True) for tag in tags}
    if orphans:
        remove(Turns(library), [pk for pk, tag in waiting.values_list("pk", "tag") if tag in orphans])


def remove(turns: Turns, suggestions: Iterable[int]) -> None:
    """Spares any that a curator has decided meanwhile."""
    for batch in batches(suggestions):
        with turns.take():
            rows = TagSuggestion.objects.filter(pk__in=batch).values_list("pk", "state")
            still_pending = [pk for pk, state in rows if state == TagSuggestion.State.PENDING]
            TagSuggestion.objects.filter(pk__in=still_pending).delete()
