import io

import pytest
from django.core.management import CommandError, call_command

from kxsite.jobs.models import Job
from mediaretrieval.models import Library
from tests.mediaretrieval.albums import FARM, described, found

pytestmark = pytest.mark.django_db


def import_images(*arguments):
    output = io.StringIO()
    call_command("import_images", *map(str, arguments), stdout=output)
    return output.getvalue()


@pytest.fixture
def folder(tmp_path):
    for name, data in described(FARM).items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


def test_an_import_runs_every_stage_and_reports(folder, client):
    (folder / "broken.jpg").write_bytes(b"")
    (folder / "sheet.csv").rename(folder / "sheet.txt")
    report = import_images("farm", folder, "--metadata", folder / "sheet.txt", "--public")
    assert f"skipped: {folder.name}/broken.jpg: the file is empty\nImages: 5 new, 1 skipped." in report
    assert report.endswith("farm: 5 images in 2 clusters, public, at /libraries/farm/\n")
    assert not Job.objects.active().exists()
    assert found(client, "bone")[0] == "puppy.png"


def test_importing_twice_changes_nothing_and_a_library_starts_private(folder):
    import_images("farm", folder)
    revision = Library.objects.get().revision
    assert "Images: 5 already there." in import_images("farm", folder)
    assert Library.objects.values_list("revision", "is_public").get() == (revision, False)


@pytest.mark.parametrize(
    ("slug", "path", "cause"),
    [("farm", "gone", "No such file"), ("a b", ".", "slug"), ("farm", "sheet.csv", "line 2: there is no image")],
)
def test_a_failure_names_its_cause_and_leaves_no_library(folder, slug, path, cause):
    with pytest.raises(CommandError, match=cause):
        import_images(slug, folder / path)
    assert not Library.objects.exists()
