"""What each release wrote still opens. If this fails, add a migration or raise a FORMAT: do not write it again."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.kxsite.sites import Site
from tests.releases.survey import EXPECTED, survey_in

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/data.tar.xz"))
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


def builds(site):
    return set(site.data_dir.glob("*/*/builds/*"))


@each_release
def test_a_data_folder_opens(release, tmp_path):
    assert survey_in(unpacked(release, tmp_path))[0] == EXPECTED


@each_release
def test_outdated_builds_are_made_again_with_all_curation(release, tmp_path):
    site = unpacked(release, tmp_path)
    outdated = builds(site)
    assert survey_in(site, RAISE_FORMATS)[0] == EXPECTED
    assert len(outdated) == len(builds(site) - outdated) == 3


@each_release
def test_a_backup_restores_into_a_release_whose_schema_has_moved_on(release, tmp_path):
    site = Site(tmp_path, DJANGO_SETTINGS_MODULE="tests.releases.later.settings")
    result = site.run("restore", release / "backup.zip")
    assert result.returncode == 0, result.stderr
    assert survey_in(site)[0] == EXPECTED
    with closing(sqlite3.connect(site.data_dir / "kx.sqlite3")) as database:
        assert sorted(database.execute("SELECT title FROM later_shelf")) == [("Beetles",), ("Birds",)]
