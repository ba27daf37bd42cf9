"""Clearing away what crashes, failures and deletions leave behind, beside whatever else is running."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Exists, Min, OuterRef, Q
from django.utils import timezone
from filelock import FileLock

from kxsite import signals
from kxsite.jobs import recovery
from kxsite.jobs.models import Job

# Ample for an upload to get its row, and for a backup to copy what its snapshot of the database names.
GRACE = timedelta(hours=1)
JOBS_KEPT = timedelta(days=7)


def clean_up() -> list[Exception]:
    """Returns what went wrong. One app's failure does not keep the other from tidying."""
    now = timezone.now()
    with FileLock(settings.DATA_DIR / "locks" / "tidy.lock"):
        # However long a job has been running, it may still publish what it has written.
        started = Job.objects.filter(state=Job.State.RUNNING).aggregate(first=Min("started_at"))["first"]
        before = min(now, started or now) - GRACE
        # Files come first, since a full disk takes no change to the database.
        outcomes = signals.tidying.send_robust(sender=None, before=before)
        recovery.remove_unheld(before)
        _delete_ended_jobs(now - JOBS_KEPT)
        Session.objects.filter(expire_date__lt=now).delete()
    return [outcome for _, outcome in outcomes if isinstance(outcome, Exception)]


def forget_jobs(prefix: str, subjects: list[str], before: datetime) -> None:
    """Deletes the ended jobs whose subject starts with `prefix` and is none of those that still exist."""
    ended = Job.objects.filter(subject__startswith=prefix, parent=None, ended_at__lt=before)
    for subject in set(ended.values_list("subject", flat=True)) - set(subjects):
        ended.filter(subject=subject).delete()


def _delete_ended_jobs(before: datetime) -> None:
    """A job that failed or was cancelled keeps its message and its Retry until a later one has repeated it."""
    repeats = Job.objects.filter(
        pk__gt=OuterRef("pk"), kind=OuterRef("kind"), subject=OuterRef("subject"), arguments=OuterRef("arguments")
    )
    Job.objects.filter(Q(state=Job.State.DONE) | Exists(repeats), parent=None, ended_at__lt=before).delete()
