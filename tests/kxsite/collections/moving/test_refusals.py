"""Files that cannot be imported, and imports that do not come to their end."""

import shutil

import pytest
from django.core.management import CommandError, call_command

from kxsite.backup import rows
from kxsite.collections.maintenance import clean_up
from kxsite.collections.moving import places
from kxsite.jobs.models import Job
from mediaretrieval.models import Library
from tests.crawling import stored_rows
from tests.kxsite.collections.moving.zips import rewritten
from tests.kxsite.sites import ROOT
from tests.mediaretrieval.albums import zipped

ITEMS, CHANGES = "UPDATE mediaretrieval_item SET", "UPDATE mediaretrieval_change SET"
FORGERIES = [
    ("newer release", {"migrations": ["mediaretrieval.9999_later"]}),
    ("newer release", {"format": 99}),
    ("not the name of a file", {"added": {"libraries/../../out": b"x"}}),
    ("not one of a library's files", {"added": {"deleted/libraries/abc": b""}}),
    ("files of another collection", {"added": {"libraries/abc/renditions/x": b""}}),
    ("not the original", {"added": {f"libraries/abc/originals/{'0' * 64}": b""}}),
    ("what kind", {"about": {}}),
    ("database is damaged", {"added": {"kx.sqlite3": b"no database" * 100}}),
    ("database is damaged", {"sql": "DROP TABLE mediaretrieval_change"}),
    ("database is damaged", {"sql": f"{ITEMS} width = -1 || 'wide'"}),
    ("more than tables", {"sql": "CREATE VIEW other AS SELECT 1"}),
    ("exactly one library", {"sql": "DELETE FROM mediaretrieval_library"}),
    ("file outside", {"sql": f"{ITEMS} digest = '../../../secret-key' || id"}),
    ("does not hold", {"sql": f"{ITEMS} library_id = library_id + 1"}),
    ("does not hold", {"sql": "UPDATE mediaretrieval_cluster SET cover_id = 99999"}),
    ("impossible tags", {"sql": f"{ITEMS} tags = '7'"}),
    ("no edit changes digest", {"sql": f"""{CHANGES} "before" = '{{"digest": "../../../secret-key"}}'"""}),
]


class Killed(BaseException):
    pass


def stored(data_dir):
    files = {path for name in ("libraries", "moving") for path in (data_dir / name).rglob("*") if path.is_file()}
    return stored_rows(), files, set(data_dir.glob("libraries/*"))


def test_a_file_that_will_not_do_is_explained_and_leaves_nothing(exported, tmp_path, data_dir):
    (cut := tmp_path / "cut.zip").write_bytes(exported.read_bytes()[:-100])
    (ordinary := tmp_path / "photos.zip").write_bytes(zipped({"a.txt": "a"}))
    cases = [
        ("cut short", cut, "copy"),
        ("not a collection that KX exported", ordinary, "copy"),
        ("backup of a whole site", ROOT / "tests/releases/0.1.0/backup.zip", "copy"),
        ("No such file", tmp_path / "none.zip", "copy"),
        ("already is a library called 'farm'", exported, "farm"),
        ("valid “slug”", exported, "../farm"),
    ]
    cases += [
        (why, rewritten(exported, tmp_path / f"{at}.zip", **how), "copy") for at, (why, how) in enumerate(FORGERIES)
    ]
    before = stored(data_dir)
    for why, path, slug in cases:
        with pytest.raises(CommandError, match=why):
            call_command("import_collection", path, slug)
        assert stored(data_dir) == before, why


def test_an_export_cannot_point_at_another_collections_build(exported, farm, tmp_path):
    elsewhere = f"build = '../../{farm.key.hex}', build_revision = revision, is_public = 1"
    forged = rewritten(exported, tmp_path / "forged.zip", f"UPDATE mediaretrieval_library SET {elsewhere}")
    call_command("import_collection", forged, "copy")
    copy = Library.objects.get(slug="copy")
    assert [path.name for path in copy.folder.glob("builds/*")] == [copy.build] and not copy.is_public


def test_the_clean_up_removes_what_a_killed_import_left(exported, data_dir, monkeypatch):
    def kill(*arguments):
        raise Killed

    before = stored(data_dir)
    with monkeypatch.context() as killed, pytest.raises(Killed):
        killed.setattr("mediaretrieval.services.maintenance.catch_up", kill)
        killed.setattr(places, "remove_stage", lambda stage: None)
        call_command("import_collection", exported, "copy", "--public")
    half = Library.objects.get(slug="copy")
    assert half.items.exists() and half.folder.exists() and not half.is_public and any(data_dir.glob("moving/*/*"))
    with pytest.raises(CommandError, match="still being imported"):
        call_command("export_collection", "library", "copy", exported)

    assert clean_up() == []
    Job.objects.filter(subject=half.job_subject, state="failed").delete()
    assert stored(data_dir) == before


def test_an_upload_whose_worker_died_is_imported_once(exported, farm, curator, run_jobs, monkeypatch):
    insert = rows.insert

    def dying(model, *arguments):
        if model._meta.model_name == "change":
            raise SystemExit
        insert(model, *arguments)

    with exported.open("rb") as file:
        curator.post("/import/", {"exported": file})
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(rows, "insert", dying)
        run_jobs()
    assert clean_up() == []
    assert {job.state for job in run_jobs()} == {"done"}
    copy = Library.objects.get(slug="farm-2")
    assert (copy.items.count(), copy.edits.get().changes.count()) == (farm.items.count(), 1)


def test_an_export_replaces_no_other_file_and_is_no_upload_to_another_command(exported, tmp_path):
    backup = shutil.copy(ROOT / "tests/releases/0.1.0/backup.zip", tmp_path)
    with pytest.raises(CommandError, match="exists and is not a collection"):
        call_command("export_collection", "library", "farm", backup)
    with pytest.raises(CommandError, match="no dataset called 'farm'"):
        call_command("export_collection", "dataset", "farm", exported)
    for command in ("import_images", "import_pages", "import_rdf"):
        with pytest.raises(CommandError, match="Use `kxsite import_collection`"):
            call_command(command, "other", str(exported))
