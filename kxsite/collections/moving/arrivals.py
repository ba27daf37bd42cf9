"""A collection whose import has begun, but which does not have all of its rows yet.

Its job's row is the mark: the transaction that completes the collection gives the job a result.
"""

from django.db import transaction

from kxsite.collections.deletion import delete_collection
from kxsite.collections.models import C, Collection
from kxsite.collections.moving import places
from kxsite.collections.moving.plan import plan_of
from kxsite.collections.turns import Turns
from kxsite.jobs.models import Job, JobQuerySet
from kxsite.models import FirstUpload

IMPORT = "kxsite.import_collection"
REMOVED_AT_ONCE = 100


def unfinished() -> JobQuerySet:
    return Job.objects.filter(kind=IMPORT, result__isnull=True)


def is_arriving(collection: Collection) -> bool:
    return unfinished().filter(subject=collection.job_subject).exists()


def arrived(model: type[C]) -> list[C]:
    """The collections that are whole."""
    collections: list[C] = list(model.objects.all())
    arriving = set(unfinished().values_list("subject", flat=True))
    return [collection for collection in collections if collection.job_subject not in arriving]


def remove_rows(collection: Collection) -> None:
    """All but its own, in short transactions."""
    plan, turns = plan_of(type(collection)), Turns(collection)
    for model in reversed(plan.models()[1:]):
        pks = list(plan.rows_of(model, collection).values_list("pk", flat=True))
        for start in range(0, len(pks), REMOVED_AT_ONCE):
            with turns.take():
                model._base_manager.filter(pk__in=pks[start : start + REMOVED_AT_ONCE]).only("pk").delete()


def discard(collection: Collection, cause: str) -> None:
    """A curator who is on its page is told the cause."""
    remove_rows(collection)
    with transaction.atomic():
        unfinished().filter(subject=collection.job_subject).active().end(Job.State.FAILED, cause)
        FirstUpload.objects.filter(subject=collection.job_subject).update(failure=cause)
        delete_collection(collection)
    places.upload_path(collection.key).unlink(missing_ok=True)
