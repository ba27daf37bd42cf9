"""Work that fans out as child rows. The parent waits without a worker, and its last child queues it again."""

import json
from typing import Any

from django.db import transaction

from kxsite.jobs.models import Job


def take_results(parent: Job, kind: str, parts: list[dict[str, Any]]) -> list[Any] | None:
    """The children's results if all are done. If not, queues those that are missing or did not finish."""
    children = list(parent.children.order_by("pk"))
    if [child.arguments for child in children] != json.loads(json.dumps(parts)):
        parent.children.all().delete()
        shared = {"parent": parent, "kind": kind, "subject": parent.subject, "queue": parent.queue}
        Job.objects.bulk_create(
            Job(title=f"{parent.title}: part {number} of {len(parts)}", arguments=part, **shared)
            for number, part in enumerate(parts, 1)
        )
        return None
    if all(child.state == Job.State.DONE for child in children):
        return [child.result for child in children]
    parent.children.filter(state__in=Job.RETRYABLE_STATES).requeue(crashes=0)
    return None


@transaction.atomic
def update_parent(parent_id: int) -> None:
    """Brings a waiting parent up to date with its children. One that fails or is cancelled ends them all."""
    parent = Job.objects.filter(pk=parent_id, state=Job.State.WAITING)
    if not parent.select_for_update().first():
        return
    children = Job.objects.filter(parent=parent_id)
    done, count = children.filter(state=Job.State.DONE).count(), children.count()
    if stopped := children.filter(state__in=Job.RETRYABLE_STATES).first():
        parent.end(Job.State(stopped.state), stopped.error)
        children.cancel()
    elif done == count:
        parent.requeue(crashes=0)
    else:
        parent.update(stage=f"{done} of {count} parts done", progress=done / count)
