"""Jobs run in this process: queueing, claims, outcomes and the sweep."""

import os
import sys
import threading
from contextlib import suppress
from datetime import timedelta
from uuid import uuid4

import pytest
from django.contrib.auth.models import Group
from django.db import transaction
from django.utils import timezone

from kxsite.jobs import recovery
from kxsite.jobs.models import Job, Queue
from kxsite.jobs.queue import cancel_all, enqueue, retry, run_alongside, run_here
from kxsite.jobs.recovery import recover_abandoned_jobs
from kxsite.jobs.runner import JobError, handler, run_queued

pytestmark = pytest.mark.django_db


def job_for(function):
    handler("test.job")(function)
    return enqueue("test.job", "thing:1", "A test", {})


def publish(run, name="result"):
    with run.publishing():
        Group.objects.create(name=name)


def published():
    return sorted(Group.objects.values_list("name", flat=True))


def abandon(job, claim=None):
    long_ago = timezone.now() - timedelta(minutes=1)
    Job.objects.filter(pk=job.pk).update(state="running", claim=claim or uuid4(), heartbeat_at=long_ago)


def test_message_delivered_twice_runs_the_job_once():
    runs = []

    def work(run):
        runs.append(run)
        run_queued(job.pk, worker="another")

    job = job_for(work)
    run_queued(job.pk, worker="one")
    run_queued(job.pk, worker="one")

    job.refresh_from_db()
    assert (len(runs), job.state, job.progress, job.worker) == (1, "done", 1.0, "one")


def test_only_a_waiting_job_with_the_same_arguments_is_reused():
    first = enqueue("build", "thing:1", "Build", {"a": 1, "files": ["x"]})
    assert enqueue("build", "thing:1", "Build", {"files": ("x",), "a": 1}) == first
    assert enqueue("build", "thing:2", "Build", first.arguments) != first
    assert enqueue("build", "thing:1", "Build", {"a": 2}) != first
    abandon(first)
    assert enqueue("build", "thing:1", "Build", first.arguments) != first


def test_job_queued_in_a_failed_transaction_is_gone():
    with suppress(ValueError), transaction.atomic():
        enqueue("build", "thing:1", "Build", {})
        raise ValueError
    assert not Job.objects.exists()


def test_job_waits_for_a_running_one_of_its_kind_and_subject():
    abandon(enqueue("build", "thing:1", "Build", {}))
    enqueue("build", "thing:1", "Build", {})
    free = [enqueue("build", "thing:2", "Build", {}), enqueue("export", "thing:1", "Export", {})]
    assert list(Job.objects.claimable()) == free


def test_job_error_is_shown_and_not_logged(run_jobs, caplog):
    def work(run):
        publish(run, "first stage")
        with run.publishing():
            Group.objects.create(name="second stage")
            raise JobError("No statements were found.")

    job_for(work)
    [job] = run_jobs()
    assert (job.state, job.error, caplog.text) == ("failed", "No statements were found.", "")
    assert published() == ["first stage"]


def test_unexpected_error_is_logged_and_not_shown(run_jobs, caplog):
    job_for(lambda run: {}["private detail"])
    [job] = run_jobs()
    assert (job.state, job.error) == ("failed", "Unexpected KeyError. The log has the details.")
    assert "private detail" in caplog.text


def test_unknown_kind_fails_by_name(run_jobs):
    enqueue("gone.kind", "thing:1", "Old", {})
    assert "'gone.kind'" in run_jobs()[0].error


@pytest.mark.parametrize("next_step", [publish, lambda run: run.progress("Next", 0.5)])
def test_cancelled_job_stops_even_inside_a_broad_except(run_jobs, next_step):
    def work(run):
        cancel_all("thing:1")
        with suppress(Exception):
            next_step(run)
        Group.objects.create(name="went on")

    job_for(work)
    assert (run_jobs()[0].state, published()) == ("cancelled", [])


def test_run_that_lost_its_claim_leaves_the_job_to_its_successor():
    def work(run):
        abandon(job)
        publish(run)

    job = job_for(work)
    run_queued(job.pk, worker="one")
    job.refresh_from_db()
    assert (job.state, published()) == ("running", [])


def test_progress_in_a_tight_loop_is_written_once(run_jobs, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr("kxsite.jobs.runner.PROGRESS_WRITE_SECONDS", 3600)

    def work(run):
        with django_assert_num_queries(1):
            for _ in range(1000):
                run.progress("Reading", 0.25)
        assert Job.objects.values_list("stage", "progress").get() == ("Reading", 0.25)

    job_for(work)
    assert run_jobs()[0].state == "done"


def test_retry_reruns_a_failed_job_but_not_a_finished_one(run_jobs):
    job = job_for(lambda run: 1 / 0)
    run_jobs()
    handler("test.job")(publish)
    retry(job.pk)
    assert [(job.state, job.error) for job in run_jobs()] == [("done", "")]
    retry(job.pk)
    assert run_jobs() == []


def test_run_here_is_claimed_from_the_start_and_silent_off_a_terminal(capsys):
    def work(run):
        run.progress("Reading", 0.5)
        assert (run.arguments, Job.objects.get().state) == ({"files": ["a"]}, "running")

    handler("test.job")(work)
    assert run_here("test.job", "thing:1", "A test", {"files": ("a",)}).state == "done"
    assert capsys.readouterr() == ("", "")


def test_run_here_draws_the_stage_as_plain_text_on_a_terminal(monkeypatch):
    screen, terminal = os.openpty()
    handler("test.job")(lambda run: run.progress("Reading [/b].ttl", 0.5))
    monkeypatch.setenv("TERM", "xterm")
    with os.fdopen(terminal, "w") as stderr, os.fdopen(screen, "rb", buffering=0) as output:
        monkeypatch.setattr(sys, "stderr", stderr)
        run_here("test.job", "thing:1", "A test", {})
        drawn = b""
        stderr.write("end\n")
        while b"end" not in drawn:
            drawn += output.read(4096)
    assert b"Reading [/b].ttl" in drawn


def test_ctrl_c_cancels_a_job_run_here():
    def work(run):
        raise KeyboardInterrupt

    handler("test.job")(work)
    with pytest.raises(KeyboardInterrupt):
        run_here("test.job", "thing:1", "A test", {})
    assert Job.objects.get().state == "cancelled"


@pytest.mark.django_db(transaction=True)
def test_a_job_runs_alongside_a_block_whose_error_cancels_it():
    started, may_end = threading.Event(), threading.Event()

    @handler("test.job")
    def work(run):
        started.set()
        while not may_end.wait(0.01):
            run.progress("Working", 0)

    with pytest.raises(KeyboardInterrupt), run_alongside("test.job", "thing:1", "A test", {}, queue=Queue.LONG):
        assert started.wait(10)
        raise KeyboardInterrupt
    assert Job.objects.get().state == "cancelled"

    with run_alongside("test.job", "thing:1", "A test", {}, queue=Queue.LONG) as job:
        assert job.state == "running"
        may_end.set()
    assert job.state == "done"


def test_sweep_gives_up_on_a_job_that_keeps_crashing():
    job = job_for(publish)
    states = []
    for _ in range(4):
        abandon(job)
        recover_abandoned_jobs()
        states.append(Job.objects.get().state)
    assert states == ["queued", "queued", "queued", "failed"]
    assert "died 4 times" in Job.objects.get().error


def test_sweep_spares_a_silent_job_whose_process_lives():
    with recovery.new_claim() as claim:
        abandon(job_for(publish), claim)
        recover_abandoned_jobs()
    assert Job.objects.get().state == "running"


def test_sweep_spares_a_beating_job_whose_lock_it_cannot_see():
    abandon(job_for(publish))
    Job.objects.update(heartbeat_at=timezone.now())
    recover_abandoned_jobs()
    assert Job.objects.get().state == "running"
