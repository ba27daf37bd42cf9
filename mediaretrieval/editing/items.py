"""Changing what an item says, and whether visitors see it."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import get_text_list

from mediaretrieval.editing.drafts import Draft, Values
from mediaretrieval.editing.wording import counted, quoted
from mediaretrieval.models import Edit, Item, Library


@transaction.atomic
def edit_item(item: Item, who: User, values: Values) -> Edit | None:
    draft = Draft(item.library, who)
    draft.assign(Item.objects.filter(pk=item.pk), **values)
    return draft.save(f"Changed {get_text_list([*values], 'and')} of {quoted([item.name])}")


@transaction.atomic
def set_published(library: Library, who: User, items: QuerySet[Item], published: bool) -> Edit | None:
    draft = Draft(library, who)
    count = draft.assign(items, published=published)
    return draft.save(f"{'Published' if published else 'Unpublished'} {counted(count, 'item')}")
