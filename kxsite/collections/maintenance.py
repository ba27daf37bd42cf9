"""What happens to every collection when the site starts, and the hourly clean-up after crashes and deletions."""

import logging
from datetime import datetime, timedelta
from importlib import import_module
from typing import Any, Protocol, cast

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q
from django.utils import timezone
from filelock import FileLock

from kxsite.backup.stage import remove_abandoned_stage
from kxsite.collections.deletion import finish_deletions
from kxsite.collections.models import Collection, collection_models
from kxsite.collections.moving import cleanup
from kxsite.collections.moving.arrivals import arrived
from kxsite.errors import is_disk_full_error
from kxsite.jobs import recovery
from kxsite.jobs.models import Job
from kxsite.models import FirstUpload

# Ample for an upload to get its row, and for a backup to copy what its snapshot of the database names.
GRACE = timedelta(hours=1)
JOBS_KEPT = timedelta(days=7)

logger = logging.getLogger(__name__)


class AppMaintenance(Protocol):
    """What each app's `services.maintenance` module provides."""

    def load_demo(self) -> None: ...

    def catch_up(self, collection: Any) -> None:
        """Queue whatever builds are missing or outdated."""

    def remove_orphans(self, collection: Any, before: datetime) -> None:
        """Remove the files that no row names, unless they were touched since `before`."""

    def vector_keys(self, collection: Any) -> set[str] | None:
        """The keys of the cached vectors that are still wanted, or None while that is unknown."""

    def resume(self, collection: Any, before: datetime) -> None:
        """Queue the jobs of a process that died between a change and its job."""


def catch_up() -> None:
    """On a full disk no job can be queued, but the last builds can still be served."""
    for model in collection_models():
        try:
            for collection in arrived(model):
                _maintenance(model).catch_up(collection)
        except Exception as error:
            if not is_disk_full_error(error):
                raise


def load_demo_once() -> None:
    marker = settings.DATA_DIR / "demo-offered"
    with FileLock(settings.DATA_DIR / "locks" / "demo.lock"):
        if not marker.exists():
            for model in collection_models():
                _maintenance(model).load_demo()
            marker.touch()


def clean_up() -> list[Exception]:
    """Safe beside whatever else is running. Returns what went wrong: one app's failure does not stop the other."""
    now, errors = timezone.now(), []
    with FileLock(settings.DATA_DIR / "locks" / "tidy.lock"):
        # However long a job has been running, it may still publish what it has written.
        started = Job.objects.filter(state=Job.State.RUNNING).aggregate(first=Min("started_at"))["first"]
        before = min(now, started or now) - GRACE
        # Files come first, since a full disk takes no change to the database.
        remove_abandoned_stage()
        cleanup.remove_files(now, before)
        for model in collection_models():
            try:
                _clean_up_collections(model, before)
            except Exception as error:
                logger.exception("Could not clean up the %s", model.plural)
                errors.append(error)
        recovery.remove_unheld(before)
        FirstUpload.objects.filter(created_at__lt=now - JOBS_KEPT).delete()
        _delete_ended_jobs(now - JOBS_KEPT)
        Session.objects.filter(expire_date__lt=now).delete()
    return errors


def _maintenance(model: type[Collection]) -> AppMaintenance:
    return cast(AppMaintenance, import_module(f"{model._meta.app_config.name}.services.maintenance"))


def _clean_up_collections(model: type[Collection], before: datetime) -> None:
    finish_deletions(model, before)
    cleanup.discard_abandoned(model)
    for collection in arrived(model):
        _maintenance(model).remove_orphans(collection, before)
        _prune_vectors(collection)
        _maintenance(model).resume(collection, before)
    _delete_jobs_of_deleted(model, before)


def _prune_vectors(collection: Collection) -> None:
    from kxsite.collections.embeddings import vector_cache  # numpy would slow down --help

    cache = vector_cache(collection)
    if not cache.needs_pruning(collection.revision):
        return
    if (wanted := _maintenance(type(collection)).vector_keys(collection)) is None:
        return
    with transaction.atomic():
        unchanged = collection.row.select_for_update().filter(revision=collection.revision)
        if not unchanged or Job.objects.active().filter(subject=collection.job_subject).exists():
            return
        cache.prune(wanted, collection.revision)
    cache.shrink()


def _delete_jobs_of_deleted(model: type[Collection], before: datetime) -> None:
    existing = {collection.job_subject for collection in model._default_manager.all()}
    ended = Job.objects.filter(subject__startswith=f"{model._meta.model_name}:", parent=None, ended_at__lt=before)
    for subject in set(ended.values_list("subject", flat=True)) - existing:
        ended.filter(subject=subject).delete()


def _delete_ended_jobs(before: datetime) -> None:
    """A job that failed or was cancelled keeps its message and its Retry until a later one has repeated it."""
    repeats = Job.objects.filter(
        pk__gt=OuterRef("pk"), kind=OuterRef("kind"), subject=OuterRef("subject"), arguments=OuterRef("arguments")
    )
    Job.objects.filter(Q(state=Job.State.DONE) | Exists(repeats), parent=None, ended_at__lt=before).delete()
