"""Putting a collection's builds live, and opening the live ones.

A slot is a column of the collection's row that names one folder among a slot's builds. A job writes a new folder and
then moves that pointer, so a search sees a whole build or none of it.
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

from django.db.models import Q, QuerySet
from django.utils.module_loading import import_string

from kxsite.collections.models import Collection
from kxsite.collections.readiness import why_unready
from kxsite.engine import builds
from kxsite.engine.orphans import orphans_in, remove_older
from kxsite.jobs.runner import Run

T = TypeVar("T")

# What this process has open: a slot's folder → the build's name and its content.
_opened: dict[Path, tuple[str, Any]] = {}


class NotReadyError(Exception):
    """The collection has no build that can answer. The message says so to a visitor."""

    def __init__(self, collection: Collection, message: str = "") -> None:
        self.reason = None if message else why_unready([collection])[collection]
        super().__init__(f"{collection} {self.reason.predicate}" if self.reason else message)
        self.collection = collection


@dataclass
class BuildSlot(Generic[T]):
    """A build in the collection's own folder, which outlives its indexes."""

    field: str
    folder_name: str
    content: type[T] | str  # the dataclass that is stored, or its path if it is slow to import
    format: int | None = None  # a build whose `<field>_format` column differs counts as missing
    keep_open: bool = True

    def folder(self, collection: Collection) -> Path:
        return collection.folder / self.folder_name

    def load(self, collection: Collection) -> T | None:
        """The live build, or None if there is none that can be used."""
        name = getattr(collection, self.field)
        if not name or (self.format is not None and getattr(collection, f"{self.field}_format") != self.format):
            return None
        folder = self.folder(collection)
        if (opened := _opened.get(folder)) and opened[0] == name:
            return opened[1]
        try:
            (folder / name).stat()  # before a slow import
            kind = import_string(self.content) if isinstance(self.content, str) else self.content
            content = builds.read(folder / name, kind)
        except FileNotFoundError:
            # A newer build may have gone live, and this one been removed, since the row was read.
            current = self._reread(collection)
            return self.load(current) if current and getattr(current, self.field) != name else None
        if self.keep_open:
            _close_deleted()
            _opened[folder] = name, content
        return content

    def is_lost(self, collection: Collection) -> bool:
        """Whether the row names a build that is not on the disk."""
        name = getattr(collection, self.field)
        return bool(name) and not (self.folder(collection) / name).exists()

    def publish(self, run: Run, collection: Collection, content: T | None) -> bool:
        """Returns False, and leaves nothing behind, if another job was quicker. None empties the slot."""
        with self.publishing(run, collection, content) as is_live:
            return is_live

    @contextmanager
    def publishing(
        self,
        run: Run,
        collection: Collection,
        content: T | None,
        *conditions: Q,
        stages: "Sequence[tuple[StageSlot, Any]]" = (),
        **fields: Any,
    ) -> Iterator[bool]:
        """Like `publish`, if the row meets the `conditions`.

        The row's other `fields`, and whatever the block writes, change in the same transaction. So do an index's
        `stages`, each with its content or None.
        """
        folder, revision = self.folder(collection), self._revision(collection)
        name = "" if content is None else builds.write(folder, revision, content)
        pointer: dict[str, Any] = {self.field: name}
        if self.format is not None:
            pointer[f"{self.field}_format"] = self.format
        for slot, stage in stages:
            pointer[slot.field] = builds.write(folder / name / slot.folder_name, revision, stage) if stage else ""
        with run.publishing():
            is_live = bool(self._replaceable(collection).filter(*conditions).update(**pointer, **fields))
            yield is_live
        if is_live:
            self._remove_replaced(collection, name)
            vars(collection).update(pointer)
        elif name:
            shutil.rmtree(folder / name, ignore_errors=True)

    def remove_orphans(self, collection: Collection, before: datetime) -> None:
        remove_older(orphans_in(self.folder(collection), {getattr(collection, self.field)}), before)

    def _revision(self, collection: Collection) -> int:
        return collection.build_revision

    def _replaceable(self, collection: Collection) -> QuerySet:
        return collection.row.filter(**{self.field: getattr(collection, self.field)})

    def _remove_replaced(self, collection: Collection, live: str) -> None:
        if previous := getattr(collection, self.field):
            shutil.rmtree(self.folder(collection) / previous, ignore_errors=True)

    def _reread(self, collection: Collection) -> Collection | None:
        return collection.row.first()


class IndexSlot(BuildSlot[T]):
    """The build that searches start from. It replaces only that of an older revision.

    Load the collection before the data that is indexed, so that its revision is never newer than that data.
    """

    def __init__(self, content: type[T], format: int) -> None:
        super().__init__("build", "builds", content, format)

    def publishing(self, run: Run, collection: Collection, content: T | None, *conditions: Q, **fields: Any) -> Any:
        return super().publishing(run, collection, content, *conditions, build_revision=collection.revision, **fields)

    def is_outdated(self, collection: Collection) -> bool:
        """Whether the build is of an older format, or gone from the disk."""
        return bool(collection.build) and self.load(collection) is None

    def _revision(self, collection: Collection) -> int:
        return collection.revision

    def _replaceable(self, collection: Collection) -> QuerySet:
        return collection.row.filter(build_revision__lt=collection.revision)

    def _remove_replaced(self, collection: Collection, live: str) -> None:
        builds.prune(self.folder(collection), live, collection.revision)

    def _reread(self, collection: Collection) -> Collection:
        collection.refresh_from_db()  # in place, so that the caller's later stages are of the index that it gets
        return collection


class StageSlot(BuildSlot[T]):
    """A later stage of one index. It lies inside that build, because it knows entities by that build's numbers."""

    def folder(self, collection: Collection) -> Path:
        return collection.folder / "builds" / collection.build / self.folder_name

    def _replaceable(self, collection: Collection) -> QuerySet:
        return super()._replaceable(collection).filter(build=collection.build)

    def _reread(self, collection: Collection) -> Collection | None:
        return collection.row.filter(build=collection.build).first()


def _close_deleted() -> None:
    """Deleted files hold their disk space for as long as they are mapped."""
    for folder in [folder for folder in list(_opened) if not folder.exists()]:
        _opened.pop(folder, None)
