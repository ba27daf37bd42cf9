"""Resized and compressed copies of a photo: finding them, and what follows for the smaller of each pair.

A copy is an item like any other. `Item.objects.shown()` leaves it out while a larger one is published.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from mediaretrieval.engine.images.likeness import Likeness, is_same_picture
from mediaretrieval.models import Copy, Fingerprint, Item, Library
from mediaretrieval.services import fingerprints, libraries, storage
from mediaretrieval.services.batching import batches

# These bound the work for each photo, however many frames a fixed camera has taken of one scene.
MAX_PHOTOS_A_KEY = 24
MAX_COMPARED = 6


class CopyFinder:
    """Finds the copies of some photos, given by digest, in a library and among each other."""

    def __init__(self, library: Library, folder: Path | None = None) -> None:
        """`folder` has the thumbnails of those that are not in the library yet."""
        self._library, self._folder = library, folder
        self._verdicts: dict[tuple[str, str], bool] = {}
        self._expected: dict[str, dict[str, Likeness]] = defaultdict(dict)

    def expect(self, photos: dict[str, Likeness]) -> None:
        """Let these be found before they are saved."""
        for digest, likeness in photos.items():
            _enter(self._expected, digest, likeness)

    def find(self, photos: dict[str, Likeness]) -> dict[str, list[str]]:
        """Call it once before taking the library's lock. A second call then compares only what has come since."""
        holders, found = self._holders({key for likeness in photos.values() for key in likeness.keys}), {}
        for digest, likeness in photos.items():
            near = [holders[key] | self._expected.get(key, {}) for key in likeness.keys]
            shared = Counter(other for each in near for other, its in each.items() if likeness.may_be(its))
            del shared[digest]
            found[digest] = [other for other, _ in shared.most_common(MAX_COMPARED) if self._is_same(digest, other)]
            _enter(holders, digest, likeness)
        return found

    def record(self, photos: dict[str, Likeness], found: dict[str, list[str]]) -> None:
        """Hold the library's lock. Those of the photos that are no items are passed over."""
        items = items_by_digest(self._library, {*photos, *(other for others in found.values() for other in others)})
        saved = [digest for digest in photos if digest in items]
        rows = Fingerprint.objects.filter(library=self._library, value__in=[k for d in saved for k in photos[d].keys])
        crowds, keys = Counter(rows.values_list("value", flat=True)), {}
        for digest in saved:
            keys[items[digest].pk] = [key for key in photos[digest].keys if crowds[key] < MAX_PHOTOS_A_KEY]
            crowds.update(photos[digest].keys)
        fingerprints.record(self._library, keys)
        pairs = [
            sorted([items[digest], items[other]], key=lambda item: (item.width * item.height, -item.pk))
            for digest in saved
            for other in found[digest]
            if other in items
        ]
        Copy.objects.bulk_create([Copy(item=item, larger=larger) for item, larger in pairs], ignore_conflicts=True)

    def _holders(self, keys: set[str]) -> dict[str, dict[str, Likeness]]:
        holders: dict[str, dict[str, Likeness]] = defaultdict(dict)
        for key, items in fingerprints.items_with(self._library, keys).items():
            for item in items:
                holders[key][item.digest] = Likeness((item.width, item.height), item.imported.get("moment", ""))
        return holders

    def _is_same(self, digest: str, other: str) -> bool:
        if (digest, other) not in self._verdicts:
            try:
                self._verdicts[digest, other] = is_same_picture(self._thumbnail(digest), self._thumbnail(other))
            except FileNotFoundError:  # deleted meanwhile
                return False
        return self._verdicts[digest, other]

    def _thumbnail(self, digest: str) -> bytes:
        stored = storage.rendition_path(self._library, digest, "thumbnail")
        return (self._folder / stored.name if self._folder and not stored.exists() else stored).read_bytes()


def items_by_digest(library: Library, digests: Collection[str]) -> dict[str, Item]:
    # To give them in order, SQLite would read the whole library rather than use the index of digests.
    return {item.digest: item for item in library.items.filter(digest__in=digests).order_by()}


def pairs_in(library: Library) -> QuerySet[Copy]:
    return Copy.objects.filter(item__library=library, item__deleted=None, larger__deleted=None)


@transaction.atomic
def set_different(library: Library, pair: Copy, is_different: bool) -> None:
    library.lock()
    if Copy.objects.filter(pk=pair.pk).update(is_different=is_different):
        libraries.changed(library)


def hidden_behind(items: QuerySet[Item]) -> list[int]:
    """The copies that visitors would see in place of these items, if they were unpublished or deleted."""
    pairs = Copy.objects.filter(is_different=False, item__published=True)
    shown = Item.objects.shown().filter(pk__in=items.order_by().values("pk"))
    found: set[int] = set()
    further = set(pairs.filter(larger__in=shown).values_list("item", flat=True))
    while further:
        found |= further
        parts = [pairs.filter(larger__in=batch).values_list("item", flat=True) for batch in batches(further)]
        further = {pk for part in parts for pk in part} - found
    return sorted(found)


def hold_back(pks: Iterable[int]) -> None:
    for batch in batches(pks):
        Item.objects.filter(pk__in=batch).update(published=False)


def shown_instead(item: Item) -> Item | None:
    """The larger photo that visitors see in this one's place."""
    larger = None
    while pair := Copy.objects.hiding().filter(item=larger or item).select_related("larger__library").first():
        larger = pair.larger
    return larger


def by_photo_shown(library: Library) -> dict[int, list[Item]]:
    """The published copies, by the id of the item that visitors see in their place."""
    pairs = list(Copy.objects.hiding().filter(item__in=library.items.filter(published=True)).select_related("item"))
    larger, found = {pair.item_id: pair.larger_id for pair in pairs}, defaultdict(list)
    for pk, item in sorted({pair.item_id: pair.item for pair in pairs}.items()):
        while pk in larger:
            pk = larger[pk]
        found[pk].append(item)
    return found


def _enter(holders: dict[str, dict[str, Likeness]], digest: str, likeness: Likeness) -> None:
    for key in likeness.keys:
        if len(holders[key]) < MAX_PHOTOS_A_KEY:
            holders[key][digest] = likeness
