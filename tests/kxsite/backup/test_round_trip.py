import hashlib
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace
from uuid import uuid4

import numpy as np
import pytest
from django.conf import global_settings
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db.migrations.recorder import MigrationRecorder

from kxsite.accounts import create_first_curator
from kxsite.backup import archive, rows
from kxsite.backup.stage import empty_stage
from kxsite.engine.encoders.cache import VectorCache
from kxsite.jobs.models import Job
from kxsite.jobs.runner import claimed_fields
from kxsite.models import SiteProfile
from mediaretrieval.models import Item, Library
from rdfsearch.models import Dataset
from rdfsearch.services.pictures import PictureCopy
from tests.kxsite.sites import Site
from tests.mediaretrieval.albums import FARM, described, found, send
from tests.releases.contents import fill
from tests.releases.survey import EXPECTED, searches, survey, survey_in

pytestmark = pytest.mark.django_db(transaction=True)
MODEL = SimpleNamespace(name="model", dimensions=2)


@pytest.fixture
def start_afresh(settings, tmp_path_factory):
    def start():
        call_command("flush", interactive=False)
        settings.DATA_DIR = tmp_path_factory.mktemp("afresh")
        return settings.DATA_DIR

    return start


@pytest.fixture
def saved(tmp_path):
    """The backup of a site whose one upload was being imported."""
    send(described(FARM))
    Job.objects.update(**claimed_fields(uuid4(), "a worker"))
    call_command("backup", tmp_path / "kx.zip")
    return tmp_path / "kx.zip"


def all_rows():
    return {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in rows.models()}


def all_files(folder):
    paths = (path for path in folder.glob("*/*/**/*") if path.is_file() and path.suffix != ".sqlite3")
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def test_a_site_comes_back_the_same_from_postgresql(data_dir, tmp_path, postgres_url, start_afresh, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    fill()
    dataset = Dataset.objects.get(slug="beetles")
    (fetched := PictureCopy.of(dataset, "<https://example.org/a.png>").large).parent.mkdir()
    fetched.write_bytes(b"a picture")
    dataset.editors.add(User.objects.get())
    SiteProfile.objects.create(name="Bog", logo=b"a logo")
    VectorCache(dataset.folder / "vectors").put(MODEL, ["text"], np.array([[3, 4]]))
    deleted = Item.objects.create(library=Library.objects.get(), name="deleted").pk
    Item.objects.filter(pk=deleted).delete()
    stored, files, answers = all_rows(), all_files(data_dir), searches()
    call_command("backup", tmp_path / "from-sqlite.zip")

    site = Site(tmp_path, DATABASE_URL=postgres_url)
    result = site.run("restore", tmp_path / "from-sqlite.zip")
    assert result.returncode == 0, result.stderr
    backing_up = f"from django.core.management import call_command as run; run('backup', r'{tmp_path / 'back.zip'}')"
    assert survey_in(site, backing_up) == [EXPECTED, answers]

    folder = start_afresh()
    call_command("restore", tmp_path / "back.zip")
    assert (all_rows(), all_files(folder), searches(), survey()) == (stored, files, answers, EXPECTED)
    assert VectorCache(dataset.folder / "vectors").get(MODEL, ["text"]).tolist() == [[3, 4]]
    assert Item.objects.create(library=Library.objects.get(), name="new").pk == deleted + 1


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_rows_and_files_are_of_one_moment_while_a_curator_works(engine, request, tmp_path):
    site = Site(tmp_path, DATABASE_URL=request.getfixturevalue("postgres_url") if engine == "postgresql" else "")
    program = f"from tests.kxsite.backup.busy import back_up_while_busy as run; run(r'{tmp_path}', 3)"
    result = site.run("shell", "--no-imports", "-c", program)
    assert (result.returncode, result.stderr) == (0, "")
    titles = set()
    for number in range(3):
        (folder := tmp_path / str(number)).mkdir()
        archive.unpack(tmp_path / f"{number}.zip", folder)
        with closing(sqlite3.connect(folder / "kx.sqlite3")) as database:
            [(key, title)] = database.execute("SELECT key, title FROM rdfsearch_dataset")
            assert list(database.execute("SELECT name FROM rdfsearch_sourcefile")) == [(title,)]
        content = title.encode()
        assert (folder / "datasets" / key / "originals" / hashlib.sha256(content).hexdigest()).read_bytes() == content
        titles.add(title)
    assert len(titles) > 1


def test_a_job_that_was_running_is_finished_on_a_site_that_had_only_been_started(saved, start_afresh, client, run_jobs):
    start_afresh()
    create_first_curator()
    call_command("restore", saved)
    assert list(Job.objects.values_list("state", "claim")) == [("queued", None)] and not User.objects.exists()
    run_jobs()
    assert found(client, "rusty")[0] == "old-tractor.png"


def test_nobody_is_signed_in_by_a_backup(curator, saved, start_afresh):
    start_afresh()
    call_command("restore", saved)
    assert (User.objects.count(), Session.objects.count()) == (1, 0)


def test_a_site_with_rows_or_files_is_not_overwritten(saved, data_dir):
    before = all_rows(), all_files(data_dir)
    with pytest.raises(CommandError, match="has content"):
        call_command("restore", saved)
    assert all_rows() == before[0]
    call_command("flush", interactive=False)
    with pytest.raises(CommandError, match="files of another site"):
        call_command("restore", saved)
    assert all_files(data_dir) == before[1]


@pytest.mark.parametrize("fault", ["cut short", "No space"])
def test_a_restore_that_fails_changes_nothing(saved, start_afresh, fault, monkeypatch):
    def move_and_fail(source, target, move=shutil.move):
        move(source, target)
        raise OSError("No space left on device")

    folder = start_afresh()
    create_first_curator()
    before = all_rows()
    if fault == "cut short":
        saved.write_bytes(saved.read_bytes()[:-100])
    monkeypatch.setattr("shutil.move", move_and_fail)
    with pytest.raises(CommandError, match=f"nothing was changed.*{fault}"):
        call_command("restore", saved)
    assert (all_rows(), all_files(folder)) == (before, {})


def test_the_backup_of_a_newer_release_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(MigrationRecorder, "applied_migrations", lambda _: [("jobs", "9999_later")])
        call_command("backup", tmp_path / "kx.zip")
    with pytest.raises(CommandError, match="newer release"):
        call_command("restore", tmp_path / "kx.zip")


def test_a_backup_replaces_only_a_backup_and_never_with_an_empty_site(saved, data_dir, tmp_path, start_afresh):
    earlier = saved.read_bytes()
    Library.objects.update(title="Renamed")
    call_command("backup", saved)
    assert saved.read_bytes() != earlier
    (tmp_path / "thesis.txt").write_text("years of work")
    refusals = {
        tmp_path / "thesis.txt": "not a backup",
        tmp_path: "is a folder",
        tmp_path / "nowhere" / "kx.zip": "no folder",
        data_dir / "libraries" / "kx.zip": "own files",
    }
    for path, cause in refusals.items():
        with pytest.raises(CommandError, match=cause):
            call_command("backup", path)
    with empty_stage(), pytest.raises(CommandError, match="Another backup"):
        call_command("backup", saved)
    start_afresh()
    with pytest.raises(CommandError, match="is empty"):
        call_command("backup", saved)
