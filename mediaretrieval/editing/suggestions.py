"""Deciding on suggested tags. A decided suggestion's row stays, and so keeps it from being made again."""

from collections import defaultdict

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from mediaretrieval.editing.drafts import Draft
from mediaretrieval.editing.wording import counted, quoted
from mediaretrieval.images.annotation import distinct_tags
from mediaretrieval.models import Edit, Item, Library, TagSuggestion

State = TagSuggestion.State


@transaction.atomic
def accept(library: Library, who: User, suggestions: QuerySet[TagSuggestion]) -> Edit | None:
    draft = Draft(library, who)
    pending = suggestions.filter(item__library=library, state=State.PENDING)
    accepted = defaultdict(list)
    for item_id, tag in pending.values_list("item", "tag"):
        accepted[item_id].append(tag)
    items = Item.objects.filter(pk__in=pending.values("item"))
    draft.revise(items, ["tags"], lambda item: {"tags": distinct_tags(item["tags"] + accepted[item["pk"]])})
    draft.assign(pending, state=State.ACCEPTED)
    return draft.save(f"Accepted {_described(pending)}")


@transaction.atomic
def reject(library: Library, who: User, suggestions: QuerySet[TagSuggestion]) -> Edit | None:
    draft = Draft(library, who)
    pending = suggestions.filter(item__library=library, state=State.PENDING)
    draft.assign(pending, state=State.REJECTED)
    return draft.save(f"Rejected {_described(pending)}")


def _described(suggestions: QuerySet[TagSuggestion]) -> str:
    rows = list(suggestions.values_list("item", "tag"))
    return f"{quoted(distinct_tags(tag for _, tag in rows))} for {counted(len(dict(rows)), 'item')}"
