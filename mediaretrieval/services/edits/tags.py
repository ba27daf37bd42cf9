"""Editing tags and deciding on suggested ones. An item never has two tags that differ only in case."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from django.contrib.auth.models import User
from django.db.models import QuerySet

from kxsite.collections.turns import Turns
from kxsite.engine.batching import batches
from kxsite.text import counted, quoted
from mediaretrieval.engine.images.annotation import distinct_tags
from mediaretrieval.models import Edit, Item, Library, TagSuggestion
from mediaretrieval.services.edits.history import RowDraft

State = TagSuggestion.State


def tag_counts(library: Library) -> Counter[str]:
    return Counter(tag for tags in library.items.order_by().values_list("tags", flat=True) for tag in tags)


def add_tags(library: Library, who: User, items: QuerySet[Item], tags: Sequence[str]) -> Edit | None:
    draft = RowDraft(library, who)
    count = _retag(draft, items, lambda current: distinct_tags([*current, *tags]))
    return draft.save(f"Added {quoted(*tags)} to {counted(count, 'item')}")


def remove_tags(library: Library, who: User, items: QuerySet[Item], tags: Sequence[str]) -> Edit | None:
    """Removes the tags as they are spelt. "Turkey" and "turkey" may well be two things."""
    draft = RowDraft(library, who)
    count = _retag(draft, items, lambda current: [tag for tag in current if tag not in tags])
    return draft.save(f"Removed {quoted(*tags)} from {counted(count, 'item')}") if count else None


def remove_typed_tags(library: Library, who: User, items: QuerySet[Item], typed: Sequence[str]) -> Edit | None:
    """A tag that none of the items has as it was typed is taken to mean the same in any case."""
    present = {tag for tags in items.values_list("tags", flat=True) for tag in tags}
    loose = {tag.casefold() for tag in typed if tag not in present}
    return remove_tags(library, who, items, sorted(tag for tag in present if tag in typed or tag.casefold() in loose))


def rename_tags(library: Library, who: User, old: Sequence[str], new: str) -> Edit | None:
    """Gives tags, as spelt, one name throughout the library. That merges them, also with a tag already so named."""
    draft = RowDraft(library, who)
    renamed = dict.fromkeys(old, new)

    def retagged(current: list[str]) -> list[str]:
        return current if renamed.keys().isdisjoint(current) else distinct_tags(renamed.get(t, t) for t in current)

    count = _retag(draft, library.items.all(), retagged)
    if count:
        _keep_rejected(draft, old, new)
    verb = "Renamed {} to {}" if len(old) == 1 else "Merged {} into {}"
    return draft.save(f"{verb.format(quoted(*old), quoted(new))} on {counted(count, 'item')}")


def accept(library: Library, who: User, suggestions: QuerySet[TagSuggestion]) -> Edit | None:
    draft = RowDraft(library, who)
    pending = suggestions.filter(item__library=library, state=State.PENDING)
    accepted = defaultdict(list)
    for item_id, tag in pending.values_list("item", "tag"):
        accepted[item_id].append(tag)
    items = Item.objects.filter(pk__in=pending.values("item"))
    draft.revise(items, ["tags"], lambda item: {"tags": distinct_tags(item["tags"] + accepted[item["pk"]])})
    draft.assign(pending, state=State.ACCEPTED)
    return draft.save(f"Accepted {_described(pending)}")


def reject(library: Library, who: User, suggestions: QuerySet[TagSuggestion]) -> Edit | None:
    draft = RowDraft(library, who)
    pending = suggestions.filter(item__library=library, state=State.PENDING)
    draft.assign(pending, state=State.REJECTED)
    return draft.save(f"Rejected {_described(pending)}")


def _retag(draft: RowDraft, items: QuerySet[Item], retagged: Callable[[list[str]], list[str]]) -> int:
    return draft.revise(items, ["tags"], lambda item: {"tags": retagged(item["tags"])})


def _keep_rejected(draft: RowDraft, old: Sequence[str], new: str) -> None:
    """A rejected suggestion would otherwise come back under the tag's new name."""
    items = TagSuggestion.objects.filter(item__library=draft.library, tag__in=old, state=State.REJECTED).values("item")
    turns = Turns(draft.library)
    for batch in batches([row["item"] for row in items]):
        with turns.take():
            present = Item.objects.filter(pk__in=batch).values_list("pk", flat=True)
            TagSuggestion.objects.bulk_create(
                [TagSuggestion(item_id=pk, tag=new) for pk in present], ignore_conflicts=True
            )
    draft.assign(TagSuggestion.objects.filter(item__in=items, tag=new, state=State.PENDING), state=State.REJECTED)


def _described(suggestions: QuerySet[TagSuggestion]) -> str:
    rows = list(suggestions.values_list("item", "tag"))
    return f"{quoted(*distinct_tags(tag for _, tag in rows))} for {counted(len(dict(rows)), 'item')}"
