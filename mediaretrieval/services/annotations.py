"""How all that is said about one item becomes its description, tags, credit, licence, date and camera."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import asdict
from functools import reduce

from kxsite.engine.formats.report import Note
from mediaretrieval.engine.images.annotation import Annotation, distinct_tags, is_private
from mediaretrieval.models import Item

TEXTS = ("description", "credit", "licence", "date", "camera")


def layered(known: Annotation, said: list[Annotation], for_all: Annotation) -> Annotation:
    """Tags add up. A text given for this picture replaces the known one; the upload's description follows it."""
    description = _joined("\n", (each.description for each in said)) or known.description
    if f"\n{for_all.description}\n" not in f"\n{description}\n":
        description = _joined("\n", [description, for_all.description])
    return Annotation(
        description=description,
        tags=[tag for tag in _all_tags([known, *said, for_all]) if not is_private(tag)],
        credit=_joined("; ", (each.credit for each in said)) or known.credit or for_all.credit,
        licence=_joined("; ", (each.licence for each in said)) or known.licence or for_all.licence,
        date=next(filter(None, (each.date for each in said)), known.date),
        camera=next(filter(None, (each.camera for each in said)), known.camera),
    )


def stacked(layers: list[Annotation]) -> Annotation:
    """Tags add up, and a later text replaces an earlier one."""
    return reduce(lambda known, said: layered(known, [said], Annotation()), layers, Annotation())


def notes_on_private_tags(name: str, said: list[Annotation]) -> list[Note]:
    private = [tag for tag in _all_tags(said) if is_private(tag)]
    message = f"machine tags and coordinates may be private, so these are not among its tags: {'; '.join(private)}"
    return [Note("repaired", name, message)] if private else []


def annotate_again(item: Item, said: list[Annotation], for_all: Annotation) -> list[Note]:
    """Give an item what is new in a later upload, and leave its curator's edits as they are."""
    known = as_imported(item)
    latest = layered(known, said, for_all)
    seen = {tag.casefold() for tag in known.tags}
    item.tags = distinct_tags([*item.tags, *(tag for tag in latest.tags if tag.casefold() not in seen)])
    item.imported = item.imported | {"annotation": asdict(latest)}
    return list(_update_texts(item, known, latest))


def as_imported(item: Item) -> Annotation:
    return Annotation(**item.imported.get("annotation", {}))


def fill_gaps(item: Item, own: Annotation) -> None:
    """Give an item the date and camera in its file, unless an upload or a curator has given others."""
    known = as_imported(item)
    gaps = {field: getattr(own, field) for field in ("date", "camera") if not getattr(known, field)}
    annotate_again(item, [Annotation(**gaps)], Annotation())


def notes_on_held_text(item: Item, said: list[Annotation], for_all: Annotation) -> list[Note]:
    """For a published item in an upload that is held back. Its text would be public at once, so it is not taken."""
    trial = copy(item)
    annotate_again(trial, said, for_all)
    new = {field: getattr(trial, field) for field in TEXTS if getattr(trial, field) != getattr(item, field)}
    new["tags"] = "; ".join(tag for tag in trial.tags if tag not in item.tags)
    quoted = ", ".join(f"{field} “{text}”" for field, text in new.items() if text)
    message = f"it is published already and this upload is held back, so it was not given the {quoted}"
    return [Note("skipped", item.name, message)] if quoted else []


def _update_texts(item: Item, known: Annotation, latest: Annotation) -> Iterator[Note]:
    for field in TEXTS:
        old, new, current = getattr(known, field), getattr(latest, field), getattr(item, field)
        if new in (old, current):
            continue
        if current != old:
            yield Note("skipped", item.name, f"a curator has edited its {field}, so this one was not taken: “{new}”")
            continue
        setattr(item, field, new)
        if old not in new:
            yield Note("repaired", item.name, f"its {field} was replaced; the earlier one was “{old}”")


def _all_tags(said: list[Annotation]) -> list[str]:
    return distinct_tags(tag for each in said for tag in each.tags)


def _joined(separator: str, texts: Iterable[str]) -> str:
    return separator.join(dict.fromkeys(filter(None, texts)))
