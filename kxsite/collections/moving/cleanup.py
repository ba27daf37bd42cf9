"""What the clean-up does about exports and imports."""

from datetime import datetime, timedelta
from uuid import UUID

from kxsite.collections.models import Collection, collection_models
from kxsite.collections.moving import jobs, places
from kxsite.collections.moving.arrivals import discard, unfinished
from kxsite.engine.orphans import is_older
from kxsite.jobs.models import Job
from kxsite.jobs.recovery import is_held

EXPORTS_KEPT = timedelta(days=1)


def remove_files(now: datetime, before: datetime) -> None:
    for stage in places.folder("stages").glob("*"):
        if not is_held(UUID(stage.name)):
            places.remove_stage(stage)
    exports, uploads = (list(places.folder(name).glob("*.zip")) for name in ("exports", "uploads"))
    keys = {key.hex for model in collection_models() for key in model.objects.values_list("key", flat=True)}
    awaited = {subject.partition(":")[2] for subject in unfinished().values_list("subject", flat=True)} & keys
    for path in exports:
        if path.stem not in keys or is_older(path, now - EXPORTS_KEPT):
            path.unlink(missing_ok=True)
    for path in uploads:
        if path.stem not in awaited and is_older(path, before):
            path.unlink(missing_ok=True)


def discard_abandoned(model: type[Collection]) -> None:
    """An upload whose worker died is not abandoned: its job is run again."""
    for job in unfinished().filter(subject__startswith=f"{model._meta.model_name}:"):
        collection = model.objects.filter(key=job.subject.partition(":")[2]).first()
        is_abandoned = job.is_retryable or (jobs.is_a_commands(job) and not (job.claim and is_held(job.claim)))
        # It may have been completed since its row was read.
        if collection and is_abandoned and unfinished().filter(pk=job.pk).exists():
            discard(collection, job.error or (jobs.CANCELLED if job.state == Job.State.CANCELLED else jobs.INTERRUPTED))
