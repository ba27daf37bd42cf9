import signal

import pytest
from django.core.management import call_command

from mediaretrieval.services.edits import items
from tests.mediaretrieval.albums import FARM, described, send
from tests.rdfsearch.conftest import quick_training  # noqa: F401
from tests.releases.contents import run_jobs


@pytest.fixture(autouse=True)
def commands_in_this_process(monkeypatch):
    """Training networks takes seconds, and the commands would keep SIGTERM."""
    monkeypatch.setattr("rdfsearch.tasks.train.train", lambda run, dataset: None)
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)


@pytest.fixture
def farm(transactional_db, curator):
    library = send(described(FARM)).library
    run_jobs()
    items.edit_item(library.items.first(), curator.user, {"description": "At the gate"})
    run_jobs()
    return library.row.get()


@pytest.fixture
def exported(farm, tmp_path):
    call_command("export_collection", "library", "farm", tmp_path / "farm.zip")
    return tmp_path / "farm.zip"
