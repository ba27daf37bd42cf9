"""Deleting a collection. Its folder goes after its row, even if the process dies in between."""

import shutil
from contextlib import suppress
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast

from django.conf import settings
from django.db import transaction

from kxsite.collections.models import Collection
from kxsite.engine.orphans import is_older
from kxsite.jobs.queue import cancel_all


class DeletionService(Protocol):
    """The module that a model names as its `deletion_service`, if it has too many rows for one transaction."""

    def delete_collection(self, collection: Any) -> None:
        """Take it out of the model's default manager, and queue the removal of its rows. Its lock is held."""

    def resume_deletions(self) -> None:
        """Queue the removals that have stopped."""


@transaction.atomic
def delete_collection(collection: Collection) -> None:
    cancel_all(collection.job_subject, collection.lock)
    folder, tombstones = collection.folder, _tombstones(type(collection))
    with suppress(OSError):  # deleting is how a curator makes room on a full disk
        tombstones.mkdir(parents=True, exist_ok=True)
        (tombstones / folder.name).touch()
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))
    if service := _service(type(collection)):
        service.delete_collection(collection)
    else:
        collection.delete()


def finish_deletions(model: type[Collection], before: datetime) -> None:
    """Only a folder with a tombstone goes. To lack a row is not enough: KX may be running on another database."""
    for tombstone in _tombstones(model).glob("*"):
        if is_older(tombstone, before):
            if not model._default_manager.filter(key=tombstone.name).exists():
                shutil.rmtree(settings.DATA_DIR / model.plural / tombstone.name, ignore_errors=True)
            tombstone.unlink()
    if service := _service(model):
        service.resume_deletions()


def _service(model: type[Collection]) -> DeletionService | None:
    path = getattr(model, "deletion_service", None)
    return cast(DeletionService, import_module(path)) if path else None


def _tombstones(model: type[Collection]) -> Path:
    return settings.DATA_DIR / "deleted" / model.plural
