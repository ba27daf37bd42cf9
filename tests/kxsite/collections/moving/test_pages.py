from django.core.files.uploadedfile import SimpleUploadedFile

from kxsite.collections.deletion import delete_collection
from kxsite.collections.maintenance import clean_up
from mediaretrieval.models import Library
from rdfsearch.models import Dataset
from tests.kxsite.collections.moving.zips import rewritten

ZIP = "/libraries/farm/manage/whole.zip"


def sent(data):
    return SimpleUploadedFile("farm.zip", data)


def test_a_curator_exports_and_any_form_that_starts_a_collection_imports(farm, curator, outsider, run_jobs, data_dir):
    assert "being made" in curator.post("/libraries/farm/manage/change", {"action": "export"}, follow=True).text
    run_jobs()
    assert ZIP in curator.get(farm.manage_url).text and outsider.get(ZIP).status_code == 403
    data = curator.get(ZIP).getvalue()

    for form, title in {"/datasets/~upload/": "", "/libraries/~upload/": "Ranch", "/libraries/~pages/": ""}.items():
        assert "Importing " in curator.post(form, {"upload": sent(data), "title": title}, follow=True).text
    run_jobs()
    found = {each.slug: (each.title, each.items.count()) for each in Library.objects.all()}
    assert found == dict.fromkeys(["farm", "farm-2", "farm-3"], (farm.title, 5)) | {"ranch": ("Ranch", 5)}
    assert not Dataset.objects.exists() and "Move or copy" in curator.get("/libraries/ranch/manage/").text

    assert "Nothing was added" in curator.post(farm.manage_url, {"upload": sent(data)}).text
    assert "no other file" in curator.post("/libraries/~upload/", {"upload": [sent(data), sent(b"more")]}).text
    delete_collection(farm)
    clean_up()
    assert list(data_dir.glob("moving/*/*")) == []


def test_a_curator_is_told_why_an_upload_failed(exported, curator, run_jobs, tmp_path, data_dir):
    assert "cut short" in curator.post("/import/", {"exported": sent(exported.read_bytes()[:-9])}).text
    forged = rewritten(exported, tmp_path / "forged.zip", "UPDATE mediaretrieval_change SET item_id = 99999")
    page = curator.post("/import/", {"exported": sent(forged.read_bytes())}).url
    run_jobs()
    assert "names a row that it does not hold" in curator.get(page).text
    assert (Library.with_deleted.count(), list(data_dir.glob("moving/*/*"))) == (1, [])
