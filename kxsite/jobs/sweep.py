"""Finding the jobs whose process died."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from kxsite.jobs import claims, families
from kxsite.jobs.models import Job, JobQuerySet

STALE_AFTER = timedelta(seconds=10)
CRASHES_ALLOWED = 3


def recover_abandoned_jobs() -> None:
    stale = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=timezone.now() - STALE_AFTER)
    for claim in stale.values_list("claim", flat=True):
        if claim and not claims.is_held(claim):
            recover(stale.filter(claim=claim))
    # A child's process may die for good, or between ending its row and telling its parent.
    for parent_id in Job.objects.filter(state=Job.State.WAITING).values_list("pk", flat=True):
        families.review(parent_id)


def recover(crashed: JobQuerySet) -> None:
    """Queues the jobs again, unless they have crashed so often that they are the likely cause."""
    crashed.filter(crashes__gte=CRASHES_ALLOWED).end(
        Job.State.FAILED,
        f"The process running this job died {CRASHES_ALLOWED + 1} times. It may need more memory than there is.",
    )
    crashed.requeue(crashes=F("crashes") + 1)
