"""Turns the pictures of an upload into new items, or into news of the items that they already are."""

from dataclasses import asdict, dataclass, field, replace

from kxsite.engine.formats.report import Note
from mediaretrieval.engine.images.annotation import Annotation
from mediaretrieval.engine.images.likeness import Likeness
from mediaretrieval.engine.images.pixels import PixelDigests
from mediaretrieval.engine.images.sidecars import Sidecar
from mediaretrieval.models import Item, Outcome, Upload
from mediaretrieval.services import copies, copy_finder, deletion, fingerprints, libraries, outcomes, storage
from mediaretrieval.services.annotations import (
    annotate_again,
    as_imported,
    layered,
    notes_on_held_text,
    notes_on_private_tags,
    stacked,
)

UPDATED_FIELDS = ["description", "tags", "credit", "licence", "date", "camera", "published"]


@dataclass
class Arrival:
    """One picture file, under every path that its bytes came by."""

    digest: str
    width: int
    height: int
    pixels: PixelDigests
    likeness: Likeness
    embedded: Annotation
    paths: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.paths[0].rpartition("/")[2]


@dataclass
class Said:
    """What was typed for a picture, and what sidecars and sheets say of it."""

    annotations: list[Annotation] = field(default_factory=list)
    sidecars: list[Sidecar] = field(default_factory=list)
    withheld_by: str = ""  # what says that it is not to be published
    complete: frozenset[str] = frozenset()

    def in_sidecars(self, known: Annotation) -> list[Annotation]:
        """The surest last."""
        ordered = sorted(self.sidecars, key=lambda each: each.precedence)
        return [sidecar.beside(known) for sidecar in ordered]

    @property
    def sidecar_digests(self) -> list[str]:
        return sorted({sidecar.digest for sidecar in self.sidecars})


class Saver:
    def __init__(self, upload: Upload, arrivals: dict[str, Arrival], said: dict[str, Said]) -> None:
        self._upload, self._library, self._arrivals, self._said = upload, upload.library, arrivals, said
        self._for_all = Annotation(**upload.for_all)
        withheld = [each for each in arrivals.values() if said[each.digest].withheld_by]
        self._withheld = {each.pixels.pixels for each in withheld}
        self._behind: dict[int, list[int]] = {}  # the hidden copies of each item that this batch unpublishes
        self._finder = copy_finder.CopyFinder(self._library, upload.folder)
        self._finder.expect({each.digest: each.likeness for each in withheld})

    def prepare(self, digests: list[str]) -> None:
        """The slow part of `save`, which needs no lock."""
        self._finder.find(self._likenesses(digests, copy_finder.items_by_digest(self._library, digests)))

    def save(self, digests: list[str]) -> None:
        """Hold the library's lock."""
        deletion.make_room(self._library, [(digest, "") for digest in digests])
        known = copy_finder.items_by_digest(self._library, digests)
        likenesses = self._likenesses(digests, known)
        resembled = self._finder.find(likenesses)
        # A photo that an earlier one of the batch resembles is among the new items by its turn.
        others = copy_finder.items_by_digest(self._library, {other for each in resembled.values() for other in each})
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
                notes += self._hold_back_if_copy(item, resembled[digest], others)
                others[digest] = item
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
        self._finder.record(likenesses, resembled)
        Outcome.objects.bulk_create(done)
        if any(each.result != Outcome.Result.UNCHANGED for each in done):
            libraries.changed(self._library, [item.pk for item in [*new, *known.values()]])
        if withdrawn := [item.pk for item in known.values() if item.pk in self._behind]:
            copies.hold_back(pk for each in withdrawn for pk in self._behind.pop(each))
            libraries.redact_larger_copies(self._library, Item.objects.filter(pk__in=withdrawn))

    def _likenesses(self, digests: list[str], known: dict[str, Item]) -> dict[str, Likeness]:
        return {each: self._arrivals[each].likeness for each in digests if each in self._arrivals and each not in known}

    def _hold_back_if_copy(self, item: Item, resembled: list[str], items: dict[str, Item]) -> list[Note]:
        for digest in resembled if item.published else []:
            other = items.get(digest)
            if (other and not other.published) or (digest in self._said and self._said[digest].withheld_by):
                item.published = False
                name = other.name if other else self._arrivals[digest].name
                return [Note("repaired", item.name, f"it is a copy of the unpublished “{name}”, so it was held back")]
        return []

    def _new_item(self, arrival: Arrival, same_pixels: list[Item]) -> tuple[Item, list[Note]]:
        said, name = self._said[arrival.digest], arrival.name
        own = [arrival.embedded, *said.in_sidecars(arrival.embedded)]
        everything = layered(stacked(own), said.annotations, self._for_all)
        erased = {field: empty for field, empty in asdict(Annotation()).items() if field in said.complete}
        taken = layered(replace(stacked(own), **erased), said.annotations, self._for_all)
        item = Item(
            library=self._library,
            name=name,
            digest=arrival.digest,
            width=arrival.width,
            height=arrival.height,
            published=self._upload.publish and arrival.pixels.pixels not in self._withheld,
            imported={
                "annotation": asdict(everything),
                "paths": arrival.paths[:1],
                "moment": arrival.likeness.moment,
                "sidecars": said.sidecar_digests,
            },
            **asdict(taken),
        )
        notes = notes_on_private_tags(name, [*own, *said.annotations, self._for_all])
        if item.published and (other := next((each for each in same_pixels if not each.published), None)):
            item.published = False
            notes.append(
                Note("repaired", name, f"it has the pixels of the unpublished {other.name}, so it was held back")
            )
        return item, notes + _add_paths(item, arrival)

    def _update(self, item: Item, digest: str) -> tuple[Outcome.Result, list[Note]]:
        said, arrival, notes = self._said[digest], self._arrivals.get(digest), []
        before, annotations = [getattr(item, name) for name in UPDATED_FIELDS], said.annotations
        if said.withheld_by and item.published:
            item.published = False
            if item.pk:
                self._behind[item.pk] = copies.hidden_behind(Item.objects.filter(pk=item.pk))
            libraries.withdraw(self._library, Item.objects.filter(pk=item.pk))
            notes.append(
                Note("repaired", item.name, f"{said.withheld_by} says that it is not published, so it was unpublished")
            )
        has_new_metadata = digest not in (item.digest, *item.imported.get("copies", [])) and not said.complete
        has_new_sidecars = said.sidecar_digests not in ([], item.imported.get("sidecars")) and not said.complete
        own = [arrival.embedded] if arrival and has_new_metadata else []
        if has_new_sidecars:
            own += said.in_sidecars(arrival.embedded if arrival else as_imported(item))
        if own:
            notes += notes_on_private_tags(item.name, own)
            annotations = [layered(stacked(own), annotations, Annotation())]
        if item.published and not self._upload.publish:
            notes += notes_on_held_text(item, annotations, self._for_all)
        else:
            notes += annotate_again(item, annotations, self._for_all)
            if has_new_metadata:
                item.imported.setdefault("copies", []).append(digest)
            if has_new_sidecars:
                item.imported["sidecars"] = said.sidecar_digests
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
