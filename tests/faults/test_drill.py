"""The drill on both set-ups. docs/internals/architecture.md says how to run all of it."""

import subprocess
import warnings

import pytest

from tests.faults.deployment import Deployment
from tests.faults.drill import Drill
from tests.faults.people import FORMS
from tests.mediaretrieval.websites import serving


@pytest.fixture
def disk(tmp_path):
    """A data folder, which is a small file system of its own if this account may mount one."""
    (folder := tmp_path / "disk").mkdir()
    mount = subprocess.run(f"mount -t tmpfs -o size=128m kx-drill '{folder}'", shell=True, capture_output=True)
    yield folder
    if mount.returncode == 0:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def run_drill(request, tmp_path, disk, wordnet):
    def run(kills, **servers):
        is_full = request.config.getoption("--full-drill")
        with serving({}) as hub:  # it has no model
            models = {"KX_PRETRAINED": "on", "HF_ENDPOINT": hub.url, "HF_HUB_CACHE": str(tmp_path / "models")}
            with Deployment(tmp_path, disk, **servers, **models) as deployment:
                drill = Drill(deployment, f"{request.config.getoption('--drill-seed')} {request.node.name}")
                try:
                    _go_through(drill, 20 if is_full else kills, FORMS if is_full else [])
                finally:
                    drill.visitor.done.set()
                    print(*drill.report, sep="\n")
        return drill

    return run


def _go_through(drill, kills, interrupted_uploads):
    drill.open()
    drill.check_failed_downloads()
    drill.edit_at_once()
    drill.deliver_twice()
    if drill.deployment.redis:
        drill.restart_redis()
    if drill.deployment.data_dir.is_mount():
        drill.fill_disk()
    else:
        warnings.warn("No tmpfs could be mounted, so a full disk is tested only by test_full_disk.py", stacklevel=1)
    drill.kills(kills)
    for slug in interrupted_uploads:
        drill.kill_during_upload(slug)
    drill.audit()
    drill.visitor.done.set()
    drill.visitor.join()
    drill.deployment.stop()


def test_the_embedded_site_loses_nothing_and_keeps_answering(run_drill):
    assert run_drill(kills=2).visitor.faults == []


def test_two_web_processes_and_two_workers_lose_nothing_and_keep_answering(run_drill, postgres_url, redis_server):
    assert run_drill(kills=1, postgres_url=postgres_url, redis=redis_server).visitor.faults == []
