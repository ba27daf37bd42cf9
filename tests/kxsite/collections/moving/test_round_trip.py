import json
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from django.contrib.auth.models import User
from django.core.management import call_command

from kxsite.collections.deletion import delete_collection
from kxsite.collections.moving import export
from kxsite.engine import batching
from mediaretrieval.models import Change, Item, Library
from mediaretrieval.services import deletion, storage
from mediaretrieval.services.edits import clusters, writing
from rdfsearch.models import Dataset
from tests.kxsite.collections.moving import curated
from tests.kxsite.collections.moving.zips import members, rewritten
from tests.kxsite.sites import ROOT, Site

ON_POSTGRES = """
import json, rdfsearch.jobs
from django.contrib.auth.models import User
from django.core.management import call_command
from kxsite.collections.moving.format import kinds
from tests.kxsite.collections.moving import curated
rdfsearch.jobs.TRAIN.enqueue = lambda dataset: None
User.objects.bulk_create([User(username="guest"), User(username="curator")])
found = []
for kind, model in kinds().items():
    call_command("import_collection", f"{folder}/{kind}.zip", "there", "--public")
    call_command("export_collection", kind, "there", f"{folder}/{kind}-back.zip")
    found.append(curated.undo_everything(model.objects.get()))
print(json.dumps(found))
"""


def test_a_curated_dataset_and_library_move_whole_also_by_way_of_postgresql(transactional_db, tmp_path, postgres_url):
    originals = dict(zip(("dataset", "library"), curated.fill(), strict=True))
    before = {kind: curated.seen(original) for kind, original in originals.items()}
    assert [state for _, state, *_ in before["dataset"]["versions"]] == ["unpublished", "in use", "replaced"]
    assert before["dataset"]["found"][0][1] == "Ladybird beetle"
    assert ["Scrapyard", "Barn", None] in before["library"]["clusters"]
    for kind, original in originals.items():
        call_command("export_collection", kind, original.slug, tmp_path / f"{kind}.zip")
        packed = b"".join(members(tmp_path / f"{kind}.zip").values())
        for secret in (b"pbkdf2", b"nightly import", b"Keepers", b"guest@example.org", b"Birds", b"good espresso"):
            assert secret not in packed
        assert b"the-student" not in packed

    there = Site(tmp_path, DATABASE_URL=postgres_url, KX_PRETRAINED="off")
    result = there.run("shell", "--no-imports", "-c", f"folder = {str(tmp_path)!r}{ON_POSTGRES}")
    assert result.returncode == 0, result.stderr

    for (kind, original), on_postgres in zip(
        originals.items(), json.loads(result.stdout.splitlines()[-1]), strict=True
    ):
        # Here the old ids are still taken, so a history that kept them would undo the original's edits.
        call_command("import_collection", tmp_path / f"{kind}-back.zip", "copy", "--public")
        copy = type(original).objects.get(slug="copy")
        assert curated.seen(copy) == before[kind] and not copy.editors.exists()
        outcomes = curated.undo_everything(copy)
        assert curated.seen(original) == before[kind]
        assert outcomes == on_postgres == curated.undo_everything(original)
        assert outcomes[-1].startswith("Undid: ")
        undone = curated.seen(original)
        delete_collection(original)
        assert curated.seen(copy) == undone != before[kind]
    assert Dataset.objects.get(slug="copy").transfer_source is None


def test_an_import_is_private_and_keeps_only_the_authors_that_the_site_knows(exported, farm):
    farm.set_public(True)
    call_command("export_collection", "library", "farm", exported)
    User.objects.update(username="someone else")
    call_command("import_collection", exported, "copy")
    copy = Library.objects.get(slug="copy")
    assert (copy.is_public, copy.edits.get().who, User.objects.count()) == (False, None, 1)


def test_an_unfinished_edit_is_finished_and_an_unfinished_deletion_stays_behind(farm, curator, tmp_path, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(batching, "BATCH_SIZE", 2)
        killed.setattr(writing, "write_pending", lambda library: None)
        killed.setattr(deletion, "_begin_purging", lambda deletion: None)
        clusters.move_to_new_cluster(farm, curator.user, farm.items.all(), "All")
        deleted = farm.items.first()
        deletion.delete_items(Item.objects.filter(pk=deleted.pk))
    call_command("export_collection", "library", "farm", tmp_path / "farm.zip")
    packed = members(tmp_path / "farm.zip")
    assert deleted.digest.encode() not in b"".join(packed.values())
    call_command("import_collection", tmp_path / "farm.zip", "copy")
    moved = Item.objects.filter(library__slug="copy").values_list("cluster__curator_name", "cluster__library__slug")
    assert list(moved) == [("All", "copy")] * (len(curated.contents.FARM) - 1)


def test_an_original_that_goes_while_the_export_begins_takes_its_row_with_it(farm, tmp_path, monkeypatch):
    item, reading = farm.items.first(), export.reading_transaction

    @contextmanager
    def missing_a_deletion():
        """The first snapshot still has the row, but its file is gone."""
        storage.original_path(farm, item.digest).unlink(missing_ok=True)
        with reading():
            yield
        Item.objects.filter(pk=item.pk).delete()

    monkeypatch.setattr(export, "reading_transaction", missing_a_deletion)
    call_command("export_collection", "library", "farm", tmp_path / "farm.zip")
    assert item.digest.encode() not in b"".join(members(tmp_path / "farm.zip").values())


def test_an_export_of_an_older_schema_is_migrated(transactional_db, tmp_path, curator, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "kxsite.settings")  # the tests' own choose their data folder
    backup = Path(ROOT, "tests/releases/0.1.0/backup.zip")
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(members(backup)["kx.sqlite3"])
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    old = rewritten(
        backup,
        tmp_path / "old.zip",
        "".join(f"DELETE FROM {name};" for name in tables if name.startswith(("rdfsearch", "jobs"))),
        keep=lambda name: name.startswith("libraries/") and name.split("/")[2] in ("originals", "renditions"),
        about={"kind": "library", "slug": "farm", "title": "Farm"},
    )
    call_command("import_collection", old, "farm", "--public")
    library = Library.objects.get()
    assert curated.seen(library)["found"] and Change.objects.exists()
    curated.undo_everything(library)
    assert library.items.get(name="collie.png").description == "A dog herds the sheep"
