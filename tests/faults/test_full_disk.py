"""A disk that fills at a chosen write. The drill fills a real one, where it may mount it."""

import errno
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from kxsite import errors
from kxsite.engine import builds
from kxsite.jobs.models import Job
from kxsite.jobs.queue import retry
from mediaretrieval.models import Upload
from tests.mediaretrieval.albums import found, png, send, zipped
from tests.mediaretrieval.websites import ESPRESSO, KITTEN, PURR, send_pages
from tests.rdfsearch.graphs import BIRDS, add_file, turtle

needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full to stand for a disk")


@pytest.fixture
def fill(monkeypatch):
    """`fill(after=2)` lets two more files be saved. It returns a function that makes room again."""
    fsync = os.fsync

    def fill(after=0):
        saves = iter(range(after))

        def refuse(descriptor):
            if next(saves, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(os, "fsync", refuse)
        return lambda: monkeypatch.setattr(os, "fsync", fsync)

    return fill


def entity_count(client):
    return len(client.post("/api/datasets/birds/search", {"text": "brown"}, "application/json").json()["results"])


def test_a_build_that_finds_no_room_says_so_leaves_the_last_one_and_can_be_retried(dataset, run_jobs, client, fill):
    add_file(dataset, ':robin a :Bird ; rdfs:label "Robin" ; :colour "brown" .', name="robin.ttl")
    before, make_room = entity_count(client), fill(after=1)
    (job,) = run_jobs()
    assert (job.state, job.error) == ("failed", "The server's disk is full. Nothing is lost. Make room, then retry.")
    assert [path.name for path in (dataset.folder / "builds").iterdir()] == [dataset.build]
    assert entity_count(client) == before
    make_room()
    retry(job.pk)
    run_jobs()
    assert entity_count(client) == before + 1


def test_pages_that_were_saved_before_the_disk_filled_are_counted_once_as_new(run_jobs, fill, monkeypatch):
    monkeypatch.setattr("mediaretrieval.tasks.import_pages.PAGES_PER_TRANSACTION", 2)
    upload = send_pages({"pages.zip": zipped({"purr.html": PURR, "kitten.html": KITTEN, "espresso.html": ESPRESSO})})
    make_room = fill(after=3)  # a library's first page is saved twice
    failed = [job.pk for job in run_jobs() if "disk is full" in job.error]
    assert upload.library.items.count() == 2
    make_room()
    for job in failed:
        retry(job)
    run_jobs()
    assert (Upload.objects.get().outcome, upload.library.items.count()) == ("3 new", 3)


def test_an_upload_is_refused_with_the_cause_and_leaves_nothing(farm, curator, client, settings, fill):
    curator.raise_request_exception = False
    fill(after=1)
    reply = curator.post("/libraries/farm/manage/", {"upload": [SimpleUploadedFile(f"{n}.png", png(n)) for n in "ab"]})
    assert (reply.status_code, "disk is full" in reply.text) == (507, True)
    assert (farm.uploads.count(), list((farm.folder / "incoming").iterdir())) == (1, [])
    assert len(found(client, "tractor")) == 2


@pytest.mark.parametrize("command", ["import_rdf", "import_images", "import_pages"])
def test_a_command_names_the_cause(db, tmp_path, fill, command):
    (tmp_path / "file").write_bytes(turtle(BIRDS))
    fill()
    with pytest.raises(CommandError, match="disk is full"):
        call_command(command, "things", tmp_path / "file")


def test_the_panel_says_why_a_job_waits_when_the_database_cannot(curator, monkeypatch):
    send({"owl.png": png(1)})
    monkeypatch.setattr(errors, "MIN_ROOM_BYTES", 2**63)
    page = curator.get("/jobs/").text
    assert "disk is full" in page and "No worker" not in page
    assert Job.objects.get().error == ""


@needs_dev_full
def test_an_array_that_finds_no_room_is_blamed_on_the_disk(tmp_path, monkeypatch):
    real_open = Path.open
    monkeypatch.setattr(Path, "open", lambda path, mode: real_open(Path("/dev/full"), mode))
    with pytest.raises(OSError) as caught:
        builds.write(tmp_path, 1, np.zeros(100_000))
    assert errors.is_disk_full_error(caught.value)


def test_sqlite_s_full_is_the_disk_s_fault_and_its_other_errors_are_not():
    blamed = []
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA max_page_count = 1")
        for statement in ["CREATE TABLE things (name)", "SELECT * FROM nothing_of_the_kind"]:
            with pytest.raises(sqlite3.OperationalError) as caught:
                database.execute(statement)
            blamed.append(errors.is_disk_full_error(caught.value))
    assert blamed == [True, False]
