"""What each release wrote still opens. If this fails, add a migration or raise a FORMAT: do not write it again."""

import json
import signal
import tarfile
from pathlib import Path

import pytest
from django.core.management import call_command

from tests.kxsite.sites import Site
from tests.releases import since_0_2
from tests.releases.survey import expected_in, survey_in

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/data.tar.xz"))
WITH_EXPORTS = [release for release in RELEASES if (release / "exports").exists()]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
RAISE_FORMATS = """
import mediaretrieval.services.builds, rdfsearch.services.builds
for module in (mediaretrieval.services.builds, rdfsearch.services.builds):
    module.INDEX.format += 1
"""


def unpacked(release, folder):
    site = Site(folder)
    with tarfile.open(release / "data.tar.xz") as archive:
        archive.extractall(site.data_dir, filter="data")
    return site


def assert_whole(site, release, first="pass"):
    assert survey_in(site, first, release.name)[0] == expected_in(release.name)


def builds(site):
    return set(site.data_dir.glob("*/*/builds/*"))


@each_release
def test_a_data_folder_opens(release, tmp_path):
    assert_whole(unpacked(release, tmp_path), release)


@each_release
def test_a_backup_restores_into_a_release_whose_schema_and_builds_have_moved_on(release, tmp_path):
    site = Site(tmp_path, DJANGO_SETTINGS_MODULE="tests.releases.later.settings")
    result = site.run("restore", release / "backup.zip")
    assert result.returncode == 0, result.stderr
    outdated = builds(site)
    assert_whole(site, release, RAISE_FORMATS)
    assert len(outdated) == len(builds(site) - outdated) > 0
    assert {("Beetles",), ("Birds",)} <= set(site.query("SELECT title FROM later_shelf"))


@pytest.mark.parametrize("release", WITH_EXPORTS, ids=lambda release: release.name)
def test_exported_collections_import_whole(release, transactional_db, curator, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "kxsite.settings")  # for the process that migrates an export
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda dataset: None)
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)  # the command would keep SIGTERM
    for export in (release / "exports").iterdir():
        call_command("import_collection", export, export.stem, "--public")
    assert json.loads(json.dumps(since_0_2.survey_collections())) == since_0_2.EXPECTED_OF_COLLECTIONS
