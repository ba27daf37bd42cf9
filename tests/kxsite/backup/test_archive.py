import hashlib
import json
import re
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kxsite.backup import CARRIED, LEFT_BEHIND, BackupError, archive
from kxsite.collections.models import collection_models
from tests.kxsite.sites import ROOT

FILES = {"kx.sqlite3": b"rows " * 50, "datasets/a/originals/b": bytes(range(64))}


@pytest.fixture
def written(tmp_path):
    for name, data in FILES.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_bytes(data)
    archive.write(tmp_path / "kx.zip", tmp_path / "site", FILES, archive.Manifest("today", ["jobs.0001_initial"]))
    return tmp_path / "kx.zip"


def zipped(path, files, listed=None, **stated):
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in (listed or files).items()}
    manifest = {"made_at": "today", "migrations": [], "files": digests, "format": 1} | stated
    with zipfile.ZipFile(path, "w") as file:
        for name, data in (files | {"kx-backup.json": json.dumps(manifest)}).items():
            file.writestr(name, data)
    return path


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_its_owner_can_read_it_and_a_failure_leaves_the_earlier_one(written, tmp_path):
    earlier = written.read_bytes()
    with pytest.raises(FileNotFoundError):
        archive.write(written, tmp_path / "site", [*FILES, "libraries/gone"], archive.Manifest("later", []))
    assert (written.read_bytes(), stat.S_IMODE(written.stat().st_mode)) == (earlier, 0o600)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["kx.zip", "site"]


@settings(max_examples=100)
@given(place=st.integers(0, 999), flip=st.none() | st.integers(1, 255))
def test_damage_anywhere_is_refused_or_changes_nothing_that_is_read(written, tmp_path_factory, place, flip):
    data, folder = bytearray(written.read_bytes()), tmp_path_factory.mktemp("unpacked")
    place = place * len(data) // 1000
    data[place:] = b"" if flip is None else bytes([data[place] ^ flip]) + data[place + 1 :]
    (damaged := written.with_name("damaged.zip")).write_bytes(data)
    try:
        manifest = archive.unpack(damaged, folder)
    except (BackupError, OSError):
        return
    assert flip and (files_in(folder), manifest.migrations) == (FILES, ["jobs.0001_initial"])


@pytest.mark.parametrize(
    "files", [FILES | {"kx.sqlite3": b"other rows"}, FILES | {"datasets/extra": b""}, {"kx.sqlite3": b"rows " * 50}]
)
def test_a_file_that_was_changed_added_or_removed_is_noticed(tmp_path, files):
    with pytest.raises(BackupError, match="altered"):
        archive.unpack(zipped(tmp_path / "kx.zip", files, listed=FILES), tmp_path)


@pytest.mark.parametrize(
    "name", ["../out", "datasets/../../out", "{folder}/out", "datasets/..\\..\\out", "datasets/C:out", "secret-key"]
)
def test_a_name_cannot_lead_out_of_the_folder(tmp_path, name):
    (tmp_path / "stage").mkdir()
    with pytest.raises(BackupError, match="not the name of a file in a data folder"):
        archive.unpack(zipped(tmp_path / "kx.zip", FILES | {name.format(folder=tmp_path): b"x"}), tmp_path / "stage")
    assert list(files_in(tmp_path)) == ["kx.zip"]


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    with pytest.raises(BackupError, match="newer release"):
        archive.unpack(zipped(tmp_path / "kx.zip", FILES, format=archive.FORMAT + 1), tmp_path)


def test_whatever_the_source_keeps_in_the_data_folder_is_carried_or_left_on_purpose():
    sources = [path for package in ("kxsite", "rdfsearch", "mediaretrieval") for path in (ROOT / package).rglob("*.py")]
    names = {name for path in sources for name in re.findall(r'DATA_DIR / "([^"/]+)', path.read_text("utf-8"))}
    names |= {kind.plural for kind in collection_models()}
    assert {"datasets", "libraries"} <= names <= {*CARRIED, *LEFT_BEHIND}
