"""Turns the pictures of an upload into new items, or into news of the items that they already are."""

from dataclasses import asdict, dataclass, field

from kxsite.engine.formats.report import Note
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.engine.images.pixels import PixelDigests
from mediaretrieval.models import Item, Outcome, Upload
from mediaretrieval.services import deletion, fingerprints, libraries, outcomes, storage
from mediaretrieval.services.annotations import annotate_again, layered, notes_on_held_text, notes_on_private_tags

UPDATED_FIELDS = ["description", "tags", "credit", "licence", "date", "published"]


@dataclass
class Arrival:
    """One picture file, under every path that its bytes came by."""

    digest: str
    width: int
    height: int
    pixels: PixelDigests
    embedded: Annotation
    paths: list[str] = field(default_factory=list)


@dataclass
class Said:
    """What was typed for a picture, and what sheets say of it."""

    annotations: list[Annotation] = field(default_factory=list)
    is_withheld: bool = False
    is_complete: bool = False


class Saver:
    def __init__(self, upload: Upload, arrivals: dict[str, Arrival], said: dict[str, Said]) -> None:
        self._upload, self._library, self._arrivals, self._said = upload, upload.library, arrivals, said
        self._for_all = Annotation(**upload.for_all)
        self._withheld = {each.pixels.pixels for each in arrivals.values() if said[each.digest].is_withheld}

    def save(self, digests: list[str]) -> None:
        """Hold the library's lock."""
        deletion.make_room(self._library, digests)
        # To give them in order, SQLite would read the whole library rather than use the index of digests.
        known = {item.digest: item for item in self._library.items.filter(digest__in=digests).order_by()}
        arrivals = [self._arrivals[digest] for digest in digests if digest in self._arrivals]
        alike = fingerprints.items_with(self._library, [value for each in arrivals for value in each.pixels])
        new, done = [], []
        for digest in digests:
            arrival = self._arrivals.get(digest)
            same = known.get(digest) or (arrival and next(iter(alike[arrival.pixels.picture]), None))
            if same:
                # One object for each item, which a batch may meet under several digests.
                result, notes = self._update(known.setdefault(same.digest, same), digest)
            elif arrival:
                item, notes = self._new_item(arrival, alike[arrival.pixels.pixels])
                for value in arrival.pixels:
                    alike[value].append(item)
                new.append(item)
                result = Outcome.Result.ADDED
            else:
                continue  # a sheet's row about an image that has just been deleted
            if arrival and (not same or same.digest == digest):
                storage.move_in(self._library, self._upload.folder, digest)
            done.append(outcomes.outcome(self._upload, digest, result, notes))
        Item.objects.bulk_create(new)
        taken = {item.pk: [*self._arrivals[item.digest].pixels, fingerprints.COMPLETE] for item in new}
        fingerprints.record(self._library, taken)
        Outcome.objects.bulk_create(done)
        if any(each.result != Outcome.Result.UNCHANGED for each in done):
            libraries.changed(self._library)

    def _new_item(self, arrival: Arrival, same_pixels: list[Item]) -> tuple[Item, list[Note]]:
        said, name = self._said[arrival.digest], arrival.paths[0].rpartition("/")[2]
        everything = layered(arrival.embedded, said.annotations, self._for_all)
        taken = layered(Annotation(), said.annotations, self._for_all) if said.is_complete else everything
        item = Item(
            library=self._library,
            name=name,
            digest=arrival.digest,
            width=arrival.width,
            height=arrival.height,
            published=self._upload.publish and arrival.pixels.pixels not in self._withheld,
            imported={"annotation": asdict(everything), "paths": arrival.paths[:1]},
            **asdict(taken),
        )
        notes = notes_on_private_tags(name, [arrival.embedded, *said.annotations, self._for_all])
        if item.published and (other := next((each for each in same_pixels if not each.published), None)):
            item.published = False
            notes.append(
                Note("repaired", name, f"it has the pixels of the unpublished {other.name}, so it was held back")
            )
        return item, notes + _add_paths(item, arrival)

    def _update(self, item: Item, digest: str) -> tuple[Outcome.Result, list[Note]]:
        said, arrival, notes = self._said[digest], self._arrivals.get(digest), []
        before, annotations = [getattr(item, name) for name in UPDATED_FIELDS], said.annotations
        if said.is_withheld and item.published:
            item.published = False
            libraries.withdraw(self._library, Item.objects.filter(pk=item.pk))
            notes.append(Note("repaired", item.name, "a sheet says that it is not published, so it was unpublished"))
        has_new_metadata = digest not in (item.digest, *item.imported.get("copies", [])) and not said.is_complete
        if arrival and has_new_metadata:
            notes += notes_on_private_tags(item.name, [arrival.embedded])
            annotations = [layered(arrival.embedded, annotations, Annotation())]
        if item.published and not self._upload.publish:
            notes += notes_on_held_text(item, annotations, self._for_all)
        else:
            notes += annotate_again(item, annotations, self._for_all)
            if has_new_metadata:
                item.imported.setdefault("copies", []).append(digest)
        notes += notes_on_private_tags(item.name, said.annotations) + (_add_paths(item, arrival) if arrival else [])
        if item.pk:
            item.save(update_fields=[*UPDATED_FIELDS, "imported"])
        is_changed = before != [getattr(item, name) for name in UPDATED_FIELDS]
        return Outcome.Result.UPDATED if is_changed else Outcome.Result.UNCHANGED, notes


def _add_paths(item: Item, arrival: Arrival) -> list[Note]:
    paths = item.imported.setdefault("paths", [])
    new = [path for path in dict.fromkeys(arrival.paths) if path not in paths]
    paths += new
    if arrival.digest != item.digest:
        message = f"it has the same pixels as {item.name}, so they are one image, which keeps its first file"
        return [Note("repaired", path, message) for path in dict.fromkeys(arrival.paths)]
    message = f"it has the same bytes as {item.name}, so they are one image"
    return [Note("repaired", path, message) for path in new if path.rpartition("/")[2] != item.name]
