"""Real workers, stopped and killed in the middle of a job."""

import os
import signal
import subprocess

import httpx
import psutil
import pytest

from kxsite.jobs.models import Worker
from kxsite.jobs.recovery import STALE_AFTER
from tests.kxsite.sites import MANAGE, wait_for


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def test_job_finishes_once_after_its_child_and_then_its_whole_worker_are_killed(drill):
    job = drill.start().enqueue("drill.wait")
    child, _ = drill.started(attempt=1)
    os.kill(child, signal.SIGKILL)
    _, worker = drill.started(attempt=2)
    os.killpg(worker, signal.SIGKILL)
    assert httpx.get(f"{drill.url}/healthz", trust_env=False).status_code == 200

    drill.started(attempt=3)
    drill.let_finish()

    assert drill.ended(job) == {"state": "done", "crashes": 2, "error": ""}
    assert drill.notes("published") == ["wait"]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_ending_the_server_ends_its_workers_and_requeues_their_job(drill, how):
    job = drill.start().enqueue("drill.wait")
    processes = drill.started(attempt=1)

    drill.stop(how)
    wait_for(lambda: all(map(is_gone, processes)))

    assert drill.server.returncode == (-how if how == signal.SIGKILL else 0)
    assert drill.job(job) == {"state": "queued", "crashes": 0, "error": ""}
    assert drill.log.read_text().endswith("Press Ctrl-C to stop.\n")


def test_a_worker_imports_nothing_from_the_folder_that_it_was_started_in(drill, tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    (folder / "kxsite.py").write_text("open('imported', 'w'); raise SystemExit")
    drill.start(folder=folder).enqueue("drill.quick")
    wait_for(lambda: drill.notes("quick") or (folder / "imported").exists())
    assert not (folder / "imported").exists()


def test_short_jobs_pass_a_long_one_even_after_their_idle_child_is_killed(drill):
    long_job = drill.start().enqueue("drill.wait")
    drill.started(attempt=1)
    assert drill.ended(drill.enqueue("drill.quick", queue="short"))["state"] == "done"

    os.kill(int(drill.notes("quick")[0]), signal.SIGKILL)

    assert drill.ended(drill.enqueue("drill.quick", queue="short"))["state"] == "done"
    assert drill.job(long_job)["state"] == "running"


def test_job_that_cannot_beat_its_heartbeat_is_left_running(drill):
    seconds = (STALE_AFTER + Worker.REPORTS_EVERY).seconds + 1
    job = drill.start().enqueue("drill.hold_gil", seconds=seconds)

    wait_for(lambda: drill.notes("held"))

    assert drill.ended(job) == {"state": "done", "crashes": 0, "error": ""}
    assert len(drill.notes("held")) == 1


def test_worker_command_runs_a_cancelled_job_again_when_it_is_retried(drill):
    job = drill.enqueue("drill.wait")
    worker = subprocess.Popen([*MANAGE, "worker"], env=drill.environment)
    try:
        drill.started(attempt=1)
        drill.evaluate("cancel_all('drill')")
        assert drill.job(job)["state"] == "cancelled"
        drill.evaluate(f"retry({job})")
        drill.started(attempt=2)
        drill.let_finish()
        assert drill.ended(job)["state"] == "done"
    finally:
        worker.terminate()
    assert worker.wait(60) == 0
    assert drill.notes("published") == ["wait"]


def test_fetching_has_a_worker_of_its_own_only_while_it_needs_one(drill):
    def queues():
        return sorted(worker.cmdline()[-1] for worker in psutil.Process(drill.server.pid).children())

    drill.start()
    assert wait_for(lambda: len(queues()) > 1 and queues()) == ["long", "short"]
    fetching = drill.enqueue("drill.wait", queue="fetch")
    processes = drill.started(attempt=1)

    assert drill.ended(drill.enqueue("drill.quick"))["state"] == "done"

    drill.let_finish()
    wait_for(lambda: all(map(is_gone, processes)))
    assert drill.job(fetching) == {"state": "done", "crashes": 0, "error": ""}
    assert drill.log.read_text().endswith("Press Ctrl-C to stop.\n")
