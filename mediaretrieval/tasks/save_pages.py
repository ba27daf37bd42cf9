"""Turns the pages and addresses of an upload into new items, or into news of the items that they already are."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property

from kxsite.engine.formats.report import Note
from mediaretrieval.engine.addresses import short_name
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.models import Item, Outcome, Upload
from mediaretrieval.services import deletion, libraries, outcomes, revisions, storage
from mediaretrieval.services.annotations import annotate_again, layered, notes_on_held_text, notes_on_private_tags
from mediaretrieval.services.pages import MAX_TITLE, PageCopy, admit, why_held


@dataclass(frozen=True)
class Saved:
    path: str
    copy: PageCopy

    @cached_property
    def key(self) -> str:
        return storage.digest_of(self.copy.data)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class Wanted:
    address: str
    title: str = ""
    tags: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.address


Done = tuple[Item, Outcome.Result, list[Note]]


def save(upload: Upload, entries: dict[str, Saved | Wanted]) -> None:
    """The entries go by their places in the upload, and no two have one key. Hold the library's lock."""
    copies = [entry for entry in entries.values() if isinstance(entry, Saved)]
    addresses = [entry for entry in entries.values() if isinstance(entry, Wanted)]
    done = _save_copies(upload, copies) | _save_addresses(upload, addresses)
    Outcome.objects.bulk_create(
        outcomes.outcome(upload, place, *done[entry.key][1:]) for place, entry in entries.items()
    )
    # An address that is still to be fetched shows nothing.
    changed = [item for item, result, _ in done.values() if result != Outcome.Result.UNCHANGED and item.digest]
    if changed:
        revisions.revise(upload.library, [item.pk for item in changed])


def _save_copies(upload: Upload, copies: Sequence[Saved]) -> dict[str, Done]:
    known, done = _oldest_by("digest", upload, copies), {}
    for saved in (saved for saved in copies if saved.key in known):
        item, result, notes = done[saved.key] = _update(upload, known[saved.key], [])
        if saved.name != item.name:
            notes.append(Note("repaired", saved.path, f"it has the same bytes as {item.name}, so they are one page"))
    new = [(_new_page(upload, saved.name, []), saved) for saved in copies if saved.key not in known]
    admit(upload.library, [(item, saved.copy) for item, saved in new], stored_in=upload.folder)
    for item, saved in new:
        notes = [Note("repaired", saved.path, why_held(item))] if item.held_for else []
        done[saved.key] = item, Outcome.Result.ADDED, notes
    return done


def _save_addresses(upload: Upload, addresses: Sequence[Wanted]) -> dict[str, Done]:
    known = _oldest_by("submitted", upload, addresses)
    if libraries.await_fetching(Item.objects.filter(pk__in=[item.pk for item in known.values()])):
        known = _oldest_by("submitted", upload, addresses)
    done = {each.key: _update(upload, known[each.key], each.tags) for each in addresses if each.key in known}
    new = {each.key: _awaited(upload, each) for each in addresses if each.key not in known}
    deletion.make_room(upload.library, [("", address) for address in new])
    Item.objects.bulk_create(item for item, _, _ in new.values())
    return done | new


def _oldest_by(column: str, upload: Upload, entries: Sequence[Saved | Wanted]) -> dict[str, Item]:
    # To give them in order, SQLite would read the whole library rather than use the column's index.
    items = upload.library.items.filter(**{f"{column}__in": [entry.key for entry in entries]}).order_by()
    return {getattr(item, column): item for item in sorted(items, key=lambda item: -item.pk)}


def _awaited(upload: Upload, wanted: Wanted) -> Done:
    item = _new_page(upload, short_name(wanted.address), wanted.tags)
    item.submitted, item.title, item.status = wanted.address, wanted.title[:MAX_TITLE], Item.Status.WAITING
    return item, Outcome.Result.ADDED, notes_on_private_tags(item.name, [Annotation(tags=wanted.tags)])


def _new_page(upload: Upload, name: str, tags: list[str]) -> Item:
    annotation = asdict(layered(Annotation(tags=tags), [], Annotation(**upload.for_all)))
    return Item(
        library=upload.library,
        kind=Item.Kind.PAGE,
        name=name,
        last_upload=upload,
        published=upload.publish,
        imported={"annotation": annotation},
        **annotation,
    )


def _update(upload: Upload, item: Item, tags: list[str]) -> Done:
    if not upload.publish and Item.objects.without_content().filter(pk=item.pk).exists():
        item.published = False  # visitors have yet to see it, and this upload may get it its content
    before, is_held = (item.description, item.tags), item.published and not upload.publish
    annotate = notes_on_held_text if is_held else annotate_again
    notes = annotate(item, [Annotation(tags=tags)], Annotation(**upload.for_all))
    item.last_upload = upload
    item.save()
    return item, Outcome.Result.UNCHANGED if before == (item.description, item.tags) else Outcome.Result.UPDATED, notes
