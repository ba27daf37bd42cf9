"""The two jobs, which serve either kind of collection."""

from pathlib import Path
from uuid import UUID, uuid4

from kxsite.backup import BackupError
from kxsite.collections.jobs import MAX_TITLE_LENGTH
from kxsite.collections.models import Collection
from kxsite.collections.moving import places
from kxsite.collections.moving.arrivals import IMPORT, discard, is_arriving
from kxsite.collections.moving.export import export_collection
from kxsite.collections.moving.format import Label, kinds
from kxsite.collections.moving.importing import fill
from kxsite.jobs.models import Job
from kxsite.jobs.queue import enqueue, run_here
from kxsite.jobs.runner import ClaimLost, JobError, Run, handler

EXPORT = "kxsite.export_collection"
INTERRUPTED = "The import was interrupted."
CANCELLED = "The import was cancelled."


def queue_export(collection: Collection) -> Job:
    return enqueue(EXPORT, collection.job_subject, f"Export {collection}"[:MAX_TITLE_LENGTH], {})


def queue_import(collection: Collection, **fields: str) -> Job:
    """Of the zip at its `upload_path`."""
    return enqueue(IMPORT, collection.job_subject, f"Import {collection}"[:MAX_TITLE_LENGTH], {"fields": fields})


def import_here(path: Path, label: Label, slug: str, is_public: bool) -> Job:
    """For a command. The job makes the collection, so that there never is one without the job to mark it."""
    arguments = {"path": str(path), "slug": slug, "title": label.title, "fields": {"is_public": is_public}}
    subject = label.model(key=uuid4()).job_subject
    return run_here(IMPORT, subject, f"Import {label.title}"[:MAX_TITLE_LENGTH], arguments)


def is_a_commands(job: Job) -> bool:
    return "path" in job.arguments


@handler(EXPORT)
def export(run: Run) -> None:
    collection = _existing(run)
    places.made("exports")
    run.progress("Copying the rows", 0)
    try:
        export_collection(collection, places.export_path(collection.key), lambda done: run.progress("Packing", done))
    except BackupError as error:
        raise JobError(f"No zip was made. {error}") from error


@handler(IMPORT)
def import_(run: Run) -> None:
    collection = _created(run) if is_a_commands(run.job) and run.in_foreground else _existing(run)
    upload = places.upload_path(collection.key)
    try:
        if is_a_commands(run.job) and not run.in_foreground and is_arriving(collection):
            raise BackupError(INTERRUPTED)  # its file was the command's to read
        if is_arriving(collection):
            fill(run, collection, Path(run.arguments.get("path", upload)), **run.arguments["fields"])
    except BackupError as error:
        discard(collection, str(error))
    except (ClaimLost, KeyboardInterrupt):
        is_cancelled = Job.objects.filter(pk=run.job.pk, state=Job.State.CANCELLED).exists()
        if (is_cancelled or run.in_foreground) and is_arriving(collection):
            discard(collection, CANCELLED)
        raise
    finally:
        collection.remove_folder_if_deleted()
    upload.unlink(missing_ok=True)


def _subject(run: Run) -> tuple[type[Collection], UUID]:
    kind, _, key = run.job.subject.partition(":")
    return kinds()[kind], UUID(key)


def _existing(run: Run) -> Collection:
    model, key = _subject(run)
    if (collection := model.objects.filter(key=key).first()) is None:
        raise JobError(f"The {model._meta.verbose_name} has been deleted.")
    return collection


def _created(run: Run) -> Collection:
    (model, key), slug = _subject(run), run.arguments["slug"]
    collection, is_new = model.objects.get_or_create(slug=slug, defaults={"key": key, "title": run.arguments["title"]})
    if not is_new:
        raise JobError(f"There already is a {model._meta.verbose_name} called {slug!r}. Choose another name.")
    return collection
