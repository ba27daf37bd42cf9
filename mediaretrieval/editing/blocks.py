"""Overruling the segmenter on one block of a page."""

from django.contrib.auth.models import User
from django.db import transaction

from mediaretrieval.blocks import blocks_of
from mediaretrieval.editing.drafts import Draft
from mediaretrieval.editing.wording import quoted
from mediaretrieval.models import Correction, Edit, Item

EXCERPT = 200


@transaction.atomic
def set_kept(page: Item, who: User, key: str, kept: bool) -> Edit | None:
    draft = Draft(page.library, who)
    block = next((block for block in blocks_of(page) if block.key == key), None)
    if block is None or block.kept == kept or block.kind == "title":
        return None
    correction, _ = page.corrections.get_or_create(key=key, defaults={"excerpt": block.text[:EXCERPT]})
    draft.assign(Correction.objects.filter(pk=correction.pk), kept=kept)
    return draft.save(f"{'Kept' if kept else 'Dropped'} the block {quoted([block.text])} of {quoted([page.caption])}")
