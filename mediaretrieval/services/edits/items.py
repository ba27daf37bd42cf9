"""Changing what an item says, which of a page's blocks are kept, and whether visitors see it."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.text import get_text_list

from kxsite.engine.batching import batches
from kxsite.text import counted, quoted
from mediaretrieval.models import Correction, Edit, Item, Library
from mediaretrieval.services import copies
from mediaretrieval.services.blocks import blocks_of
from mediaretrieval.services.edits.history import RowDraft
from mediaretrieval.services.edits.writing import Values

EXCERPT = 200


def edit_item(item: Item, who: User, values: Values) -> Edit | None:
    draft = RowDraft(item.library, who, is_single=True)
    row = Item.objects.filter(pk=item.pk)
    if values.get("published") is False:
        _unpublish_copies(draft, row)
    draft.assign(row, **values)
    return draft.save(f"Changed {get_text_list([*values], 'and')} of {quoted(item.name)}")


def set_published(library: Library, who: User, items: QuerySet[Item], published: bool) -> Edit | None:
    draft = RowDraft(library, who)
    count = 0 if published else _unpublish_copies(draft, items)
    count += draft.assign(items, published=published)
    return draft.save(f"{'Published' if published else 'Unpublished'} {counted(count, 'item')}")


def _unpublish_copies(draft: RowDraft, items: QuerySet[Item]) -> int:
    """A smaller copy would be shown in its photo's place. Returns how many there are besides `items`."""
    parts = [Item.objects.filter(pk__in=batch) for batch in batches(copies.hidden_behind(items))]
    return sum(draft.assign(part.exclude(pk__in=items.order_by().values("pk")), published=False) for part in parts)


def set_kept(page: Item, who: User, key: str, kept: bool) -> Edit | None:
    draft = RowDraft(page.library, who)
    block = next((block for block in blocks_of(page) if block.key == key), None)
    if block is None or block.kept == kept or block.kind == "title":
        return None
    correction, _ = page.corrections.get_or_create(key=key, defaults={"excerpt": block.text[:EXCERPT]})
    draft.assign(Correction.objects.filter(pk=correction.pk), kept=kept)
    return draft.save(f"{'Kept' if kept else 'Dropped'} the block {quoted(block.text)} of {quoted(page.caption)}")
