"""Finding the resized and compressed copies of photos, as they are imported or read again."""

from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path

from mediaretrieval.engine.images.likeness import Likeness, is_same_picture
from mediaretrieval.models import Copy, Fingerprint, Item, Library
from mediaretrieval.services import fingerprints, storage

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
        postings, found = self._postings({key for likeness in photos.values() for key in likeness.keys}), {}
        for digest, likeness in photos.items():
            near = [postings[key] | self._expected.get(key, {}) for key in likeness.keys]
            shared = Counter(other for each in near for other, its in each.items() if likeness.may_be(its))
            del shared[digest]
            found[digest] = [other for other, _ in shared.most_common(MAX_COMPARED) if self._is_same(digest, other)]
            _enter(postings, digest, likeness)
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

    def _postings(self, keys: set[str]) -> dict[str, dict[str, Likeness]]:
        postings: dict[str, dict[str, Likeness]] = defaultdict(dict)
        for key, items in fingerprints.items_with(self._library, keys).items():
            for item in items:
                postings[key][item.digest] = Likeness((item.width, item.height), item.imported.get("moment", ""))
        return postings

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


def _enter(postings: dict[str, dict[str, Likeness]], digest: str, likeness: Likeness) -> None:
    for key in likeness.keys:
        if len(postings[key]) < MAX_PHOTOS_A_KEY:
            postings[key][digest] = likeness
