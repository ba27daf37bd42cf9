"""What is cleared away from the libraries' folders. Nothing that has been touched since `before` goes."""

from datetime import datetime

from django.conf import settings
from django.db import transaction

from kxsite.collections.deletion import finish_removals
from kxsite.collections.maintenance import forget_jobs
from kxsite.engine.orphans import orphans_in, remove_older
from kxsite.jobs.models import Job
from mediaretrieval.models import Library
from mediaretrieval.services import libraries, snapshot, storage, uploads
from mediaretrieval.services.snapshot import vector_cache


def tidy(before: datetime) -> None:
    finish_removals(settings.DATA_DIR / "libraries", lambda key: Library.objects.filter(key=key).exists(), before)
    for library in Library.objects.all():
        remove_older(orphans_in(library.folder / "builds", {library.build}), before)
        unread = {key.hex for key in library.uploads.filter(is_read=False).values_list("key", flat=True)}
        remove_older(orphans_in(library.folder / "incoming", unread), before)
        _remove_item_files(library, before)
        _forget_vectors(library)
        _resume_uploads(library, before)
    forget_jobs("library:", [library.job_subject for library in Library.objects.all()], before)


def _remove_item_files(library: Library, before: datetime) -> None:
    if orphans := storage.orphans(library):
        with transaction.atomic():
            libraries.lock(library)
            named = storage.names_in_use(library)
            remove_older([path for path in orphans if path.name not in named], before)


def _forget_vectors(library: Library) -> None:
    cache = vector_cache(library)
    if not cache.needs_pruning(library.revision):
        return
    wanted = snapshot.keys_in_use(library)
    with transaction.atomic():
        unchanged = Library.objects.select_for_update().filter(pk=library.pk, revision=library.revision)
        if not unchanged or Job.objects.active().filter(subject=library.job_subject).exists():
            return
        cache.prune(wanted, library.revision)
    cache.shrink()


def _resume_uploads(library: Library, before: datetime) -> None:
    """Of a process that died between saving an upload and queuing its job."""
    for upload in library.uploads.filter(is_read=False, created_at__lt=before):
        if not Job.objects.filter(kind=libraries.IMPORT_JOB, arguments__upload=upload.pk).exists():
            uploads.queue_import(upload)
