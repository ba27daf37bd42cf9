"""The jobs panel, which other pages load by URL, and the page of all recent jobs."""

import json
import zlib
from typing import Any

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import reswap, trigger_client_event

from kxsite import errors
from kxsite.access import for_any_editor
from kxsite.jobs import queue
from kxsite.jobs.models import Job, JobQuerySet, Worker
from kxsite.jobs.visibility import jobs_of

RECENT_JOBS = 50


@for_any_editor
@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    return render(request, "jobs/list.html", _panel_context(request, subject=""))


@for_any_editor
@require_safe
@never_cache
def panel(request: HttpRequest) -> HttpResponse:
    return _render_panel(request)


@for_any_editor
@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    Job.objects.filter(pk=get_object_or_404(jobs_of(request.user), pk=job_id).pk).cancel()
    return _after_change(request)


@for_any_editor
@require_POST
def retry(request: HttpRequest, job_id: int) -> HttpResponse:
    queue.retry(get_object_or_404(jobs_of(request.user), pk=job_id).pk)
    return _after_change(request)


def panel_url(subject: str, awaited: Job | None = None) -> str:
    """The panel's address for a page. It names the active jobs, as one may end before the panel has loaded."""
    active = set(Job.objects.filter(subject=subject, parent=None).active().values_list("pk", flat=True))
    if awaited and awaited.is_active:
        active.add(awaited.pk)
    return reverse("jobs:panel", query={"subject": subject, "watching": sorted(active)})


def _after_change(request: HttpRequest) -> HttpResponse:
    return _render_panel(request) if "HX-Request" in request.headers else redirect("jobs:list")


def _render_panel(request: HttpRequest) -> HttpResponse:
    """The request's `watching` parameters name the jobs that the panel last showed as active."""
    parameters = request.POST or request.GET
    context = _panel_context(request, parameters.get("subject", "").replace("\0", ""))
    # Replacing the buttons every second would swallow any click that straddles a refresh.
    if parameters.get("layout") == context["layout"]:
        return reswap(render(request, "jobs/panel.html", context | {"in_place": True}), "none")
    response = render(request, "jobs/panel.html", context)
    if set(parameters.getlist("watching")) - set(context["watching"]):
        trigger_client_event(response, "job-ended", {"target": "body"})
    return response


def _panel_context(request: HttpRequest, subject: str) -> dict[str, Any]:
    jobs = _jobs_to_show(jobs_of(request.user), subject)
    watching = [str(job.pk) for job in jobs if job.is_active]
    # On a full disk, workers may be unable to write either their sign of life or what keeps a job from going on.
    is_full = errors.is_disk_full()
    worker_running = is_full or Worker.any_running()
    for job in jobs:
        if is_full and job.is_active:
            job.error = f"{errors.DISK_FULL} This job needs room to go on."
    layout = str(zlib.crc32(repr([worker_running, is_full, *((job.pk, job.state) for job in jobs)]).encode()))
    return {
        "layout": layout,
        "jobs": jobs,
        "subject": subject,
        "watching": watching,
        "worker_running": worker_running,
        "parameters": json.dumps({"subject": subject, "watching": watching, "layout": layout}),
    }


def _jobs_to_show(visible: JobQuerySet, subject: str) -> list[Job]:
    """Active jobs in the order that they run, then a subject's last ended job of each kind, or the site's latest."""
    jobs = visible.filter(parent=None)
    if subject:
        jobs = jobs.filter(subject=subject)
    ended = jobs.exclude(state__in=Job.ACTIVE_STATES)
    if subject:
        ended = ended.filter(ended_at__in=ended.values("kind").annotate(last=Max("ended_at")).values("last"))
    # A job that ends between the two queries is in both, and its later row wins.
    rows = [*jobs.active().order_by("pk"), *ended.order_by("-ended_at")[:RECENT_JOBS]]
    return list({job.pk: job for job in rows}.values())
