import signal

import pytest
from django.core.management import call_command
from django.db.models import F

from kxsite.jobs.models import Job
from kxsite.jobs.runner import run_queued
from mediaretrieval.models import Cluster
from mediaretrieval.services.edits import items
from tests.mediaretrieval.albums import FARM, described, send


@pytest.fixture(autouse=True)
def commands_in_this_process(monkeypatch):
    """Training networks takes seconds, and the commands would keep SIGTERM."""
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda dataset: None)
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)


@pytest.fixture
def farm(transactional_db, curator):
    library = send(described(FARM)).library
    run_queued(Job.objects.get().pk, worker="test")
    Cluster.objects.create(library=library, curator_name="Yard")
    items.edit_item(library.items.first(), curator.user, {"description": "At the gate"})
    Job.objects.all().delete()  # no test needs its index
    library.row.update(build_revision=F("revision"))
    return library.row.get()


@pytest.fixture
def exported(farm, tmp_path):
    call_command("export_collection", "library", "farm", tmp_path / "farm.zip")
    return tmp_path / "farm.zip"
