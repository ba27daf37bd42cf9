"""A SQLite file that several connections write: its one write lock, and its checkpoints."""

import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError, connection, connections, transaction
from django.db.utils import ConnectionHandler

from kxsite import environment
from kxsite.jobs.models import Job
from kxsite.jobs.queue import enqueue
from kxsite.jobs.runner import handler, run_queued
from kxsite.sqlite import base
from kxsite.sqlite.busy import waiting_while_busy
from rdfsearch.models import Dataset

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="is about SQLite")


@pytest.fixture
def other(transactional_db, tmp_path, monkeypatch):
    """Puts the site on a file, with a short timeout, and gives another process's connection to it."""
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 40, 1))
    configured, in_memory = environment.database(tmp_path), connections["default"]
    configured["OPTIONS"]["timeout"] = 0.02
    with closing(sqlite3.connect(configured["NAME"], isolation_level=None, check_same_thread=False)) as other:
        in_memory.ensure_connection()
        in_memory.connection.backup(other)
        connections["default"] = ConnectionHandler({"default": configured})["default"]
        try:
            connection.ensure_connection()
            yield other
        finally:
            connection.close()
            connections["default"] = in_memory


def hold_lock(other):
    other.execute("BEGIN IMMEDIATE")
    threading.Timer(0.2, other.rollback).start()


def test_a_job_waits_for_the_lock_to_start_to_report_to_publish_and_to_end(other):
    @handler("test.crowded")
    def crowded(run):
        hold_lock(other)
        run.progress("Working", 0.5)
        hold_lock(other)
        with run.publishing():
            Dataset.objects.create(slug="birds")
        hold_lock(other)

    job = enqueue("test.crowded", "test", "Crowded", {})
    hold_lock(other)
    run_queued(job.pk, "test")
    assert (Job.objects.values_list("state", "error").get(), Dataset.objects.get().slug) == (("done", ""), "birds")


def test_a_write_that_waiting_cannot_help_fails(other):
    Dataset.objects.bulk_create(Dataset(slug=slug) for slug in "abcd")
    rows = Dataset.objects.iterator(1)
    next(rows)
    other.execute("UPDATE rdfsearch_dataset SET title = 'Changed'")
    with waiting_while_busy(), pytest.raises(OperationalError):
        Dataset.objects.update(title="Mine")
    rows.close()


def test_a_request_is_asked_to_try_again_and_reading_goes_on(other, curator):
    dataset = Dataset.objects.create(slug="birds", title="Birds", is_public=True)
    curator.raise_request_exception = False
    other.execute("BEGIN IMMEDIATE")
    page = curator.post("/datasets/birds/manage/change", {"action": "unpublish"})
    call = curator.patch("/api/datasets/birds", {"public": False}, "application/json")
    assert [(reply.status_code, reply["Retry-After"]) for reply in (page, call)] == [(503, "3")] * 2
    assert page.text == call.json()["detail"] and "database is busy" in page.text
    assert curator.get(dataset.manage_url).status_code == 200
    other.rollback()
    assert curator.patch("/api/datasets/birds", {"public": False}, "application/json").json()["public"] is False


def test_the_versions_with_the_wal_reset_bug():
    affected = [(3, 40, 1), (3, 44, 5), (3, 45, 0), (3, 50, 6), (3, 51, 0), (3, 51, 2)]
    fixed = [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 53, 0)]
    assert list(filter(base.has_wal_reset_bug, affected + fixed)) == affected


def test_nothing_can_commit_during_a_checkpoint_and_the_log_stays_small(other, tmp_path, monkeypatch):
    connect, attempts = sqlite3.connect, []

    def try_to_write(statement):
        if "checkpoint" in statement:
            try:
                other.execute("UPDATE rdfsearch_dataset SET title = 'Raced'")
                attempts.append("committed")
            except sqlite3.OperationalError as error:
                attempts.append(error.sqlite_errorname)

    def watched(*args, **kwargs):
        opened = connect(*args, **kwargs)
        opened.set_trace_callback(try_to_write)
        return opened

    other.execute("PRAGMA busy_timeout = 0")
    monkeypatch.setattr(sqlite3, "connect", watched)
    assert connection.cursor().execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
    sizes = []
    for number in range(20):
        with transaction.atomic():
            Dataset.objects.create(slug=f"large-{number}", description="x" * 2**20)
        sizes.append((tmp_path / "kx.sqlite3-wal").stat().st_size)

    assert len(attempts) >= 3 and set(attempts) == {"SQLITE_BUSY"}
    assert max(sizes) < base.MAX_LOG_BYTES + 1.1 * 2**20
    assert other.execute("SELECT count(*) FROM rdfsearch_dataset").fetchone() == (20,)
    assert other.execute("PRAGMA integrity_check").fetchone() == ("ok",)
