"""The JSON API for following jobs."""

from django.db.models import Max, Q
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from kxsite.jobs.models import Job
from kxsite.jobs.visibility import jobs_of
from kxsite.tokens.auth import ANY_EDITOR

router = Router(tags=["jobs"], auth=ANY_EDITOR)


class JobOut(Schema):
    id: int
    title: str
    state: Job.State
    is_active: bool = Field(description="False once it is done, failed or cancelled.")
    stage: str
    progress: float = Field(description="From 0 to 1.")
    error: str


@router.get("/{int:id}", response=JobOut)
def get_job(request: HttpRequest, id: int) -> Job:
    return get_object_or_404(jobs_of(request.user), pk=id)


def latest_jobs(subject: str) -> list[Job]:
    """A subject's active jobs, and the last of each other kind, oldest first."""
    jobs = Job.objects.filter(subject=subject, parent=None)
    last = jobs.values("kind").annotate(last=Max("pk")).values("last")
    return list(jobs.filter(Q(pk__in=last) | Q(state__in=Job.ACTIVE_STATES)).order_by("pk"))
