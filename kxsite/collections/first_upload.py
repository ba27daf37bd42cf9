"""The upload that starts a collection. Sent twice it starts one, and if it loads nothing it leaves none."""

import hashlib
import json
import secrets
from collections.abc import Callable, Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views import defaults
from django_htmx.http import HttpResponseClientRefresh
from filelock import FileLock

from kxsite.auth import is_curator
from kxsite.collections.deletion import delete_collection
from kxsite.collections.models import C, Collection, collection_models
from kxsite.engine.formats.report import Note, nothing_loaded
from kxsite.jobs.models import Job
from kxsite.jobs.runner import JobError, Run
from kxsite.models import FirstUpload


class NothingLoadedError(JobError):
    """Fails an import. If that was all that a new collection had been given, the collection is deleted."""

    def __init__(self, causes: Sequence[Note | str]) -> None:
        super().__init__(nothing_loaded(causes))


def start_collection(
    request: HttpRequest, model: type[C], title: str, fallback_slug: str, take: Callable[[C], HttpResponse]
) -> HttpResponse:
    """Makes a collection and has `take` store the form's files in it and queue their import."""
    fingerprint = _fingerprint(request)
    with _lock(fingerprint):
        earlier = FirstUpload.objects.filter(fingerprint=fingerprint).first()
        collection: C | None = model.objects.filter(key=_key(earlier.subject)).first() if earlier else None
        if earlier and (earlier.failure or (collection and earlier.revision is not None)):
            return redirect(collection.manage_url if collection else earlier.manage_url)
        if not collection:  # otherwise the server was killed while it stored the files
            collection = _create(request, model, title, fallback_slug, fingerprint)
        try:
            response = take(collection)
        except Exception:
            delete_collection(collection)
            raise
        FirstUpload.objects.filter(fingerprint=fingerprint).update(
            revision=collection.row.values_list("revision", flat=True).first(),
            last_job=Job.objects.filter(subject=collection.job_subject).aggregate(last=Max("pk"))["last"],
        )
        return response


def discard_if_left_empty(run: Run, error: NothingLoadedError) -> None:
    """A collection stays if the curator has done anything to it since the upload."""
    job = run.job
    if (upload := FirstUpload.objects.filter(subject=job.subject).first()) is None:
        return
    with _lock(upload.fingerprint), run.publishing():  # the job may be quicker than the request that queued it
        upload.refresh_from_db()
        if (collection := _locked_collection(job.subject)) is None or upload.revision != collection.revision:
            return
        has_more = Job.objects.filter(subject=job.subject, kind=job.kind, pk__gt=upload.last_job or 0).exists()
        if has_more or _is_curated(collection):
            return
        Job.objects.filter(pk=job.pk).end(Job.State.FAILED, str(error))  # or deleting would cancel it
        FirstUpload.objects.filter(pk=upload.pk).update(failure=str(error))
        delete_collection(collection)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The site's 404. A curator who is on the page of a discarded collection, or returns to it, is told the cause."""
    if request.path.endswith("/manage/") and is_curator(request.user):
        upload = FirstUpload.objects.filter(manage_url=request.path).order_by("pk").last()
        if upload and upload.failure:
            if "HX-Request" in request.headers:
                return HttpResponseClientRefresh()
            return render(request, "collections/nothing_loaded.html", {"upload": upload}, status=404)
    return defaults.page_not_found(request, exception)


def _is_curated(collection: Collection) -> bool:
    texts = collection.description, collection.authors, collection.licence, collection.citation
    return any(texts) or collection.is_public or collection.has_cover or collection.editors.exists()


def _fingerprint(request: HttpRequest) -> str:
    """The same only for the same content from the same showing of the form, whose CSRF token is masked anew each time.

    The token alone would not do: a curator may go back to the form and choose other files.
    """
    showing = request.POST.get("csrfmiddlewaretoken") or secrets.token_hex()
    files = []
    for name, uploads in request.FILES.lists():
        for file in uploads:
            digest = hashlib.sha256()
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
            files.append([name, file.name, digest.hexdigest()])
    return hashlib.sha256(json.dumps([request.path, showing, list(request.POST.lists()), files]).encode()).hexdigest()


@transaction.atomic
def _create(request: HttpRequest, model: type[C], title: str, fallback_slug: str, fingerprint: str) -> C:
    collection = model.objects.create_titled(title, fallback_slug)
    FirstUpload.objects.filter(fingerprint=fingerprint).delete()
    FirstUpload.objects.create(
        fingerprint=fingerprint, subject=collection.job_subject, manage_url=collection.manage_url, form_url=request.path
    )
    return collection


def _lock(fingerprint: str) -> FileLock:
    """Uploads share 256 lock files, so that none has to be removed."""
    return FileLock(settings.DATA_DIR / "locks" / f"upload-{fingerprint[:2]}.lock")


def _key(subject: str) -> str:
    return subject.partition(":")[2]


def _locked_collection(subject: str) -> Collection | None:
    rows = (
        model._default_manager.select_for_update().filter(key=_key(subject)).first() for model in collection_models()
    )
    return next(filter(None, rows), None)
