import json

import pytest
from django.urls import reverse
from django.utils import timezone

from kxsite.jobs.models import Job, Worker
from kxsite.jobs.queue import enqueue

PANEL = "/jobs/panel/"


@pytest.fixture
def job(db):
    return enqueue("build", "thing:1", "Build <b>it</b>", {})


@pytest.fixture
def worker(db):
    return Worker.objects.create(name="long", seen_at=timezone.now())


def test_only_curators_see_or_change_jobs(client, outsider, curator, job):
    actions = [reverse(name, args=[job.pk]) for name in ("jobs:cancel", "jobs:retry")]
    for method, url in [("get", PANEL), ("get", "/jobs/"), *(("post", action) for action in actions)]:
        assert getattr(client, method)(url).url == f"/sign-in/?next={url}"
        assert getattr(outsider, method)(url).status_code == 403
    assert [curator.get(action).status_code for action in actions] == [405, 405]
    assert Job.objects.get().state == "queued"


def test_panel_shows_a_subjects_active_jobs_and_the_last_ended_of_each_kind(curator):
    for kind, title in [("build", "Old build"), ("import", "Import"), ("build", "New build")]:
        Job.objects.filter(pk=enqueue(kind, "thing:1", title, {}).pk).end(Job.State.DONE)
    enqueue("build", "thing:1", "Waiting", {})
    enqueue("build", "thing:2", "Elsewhere", {})
    shown = curator.get(PANEL, {"subject": "thing:1"}).context["jobs"]
    assert [job.title for job in shown] == ["Waiting", "New build", "Import"]


def test_panel_polls_until_the_job_ends_and_then_says_so(curator, job, worker):
    asked = {"subject": "thing:1", "watching": job.pk}
    during = curator.get(PANEL, asked)
    Job.objects.end(Job.State.FAILED, "Bad <i>file</i>")
    after = curator.get(PANEL, asked)

    assert "hx-get" in during.text and "HX-Trigger" not in during
    assert "hx-get" not in after.text
    assert json.loads(after["HX-Trigger"]) == {"job-ended": {"target": "body"}}
    assert "Build &lt;b&gt;it" in after.text and "Bad &lt;i&gt;file" in after.text


def test_panel_says_when_no_worker_is_running(curator, worker):
    assert "No worker" not in curator.get(PANEL).text
    Worker.objects.update(seen_at=timezone.now() - Worker.GONE_AFTER)
    assert "No worker is running" in curator.get(PANEL).text


def test_admin_shows_jobs_and_changes_none(curator, job):
    assert curator.get(reverse("admin:jobs_job_changelist")).status_code == 200
    for action in ("change", "delete"):
        assert curator.post(reverse(f"admin:jobs_job_{action}", args=[job.pk])).status_code == 403
