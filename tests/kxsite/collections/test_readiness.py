"""What visitors and curators are told of a published dataset that cannot be searched."""

import pytest

from kxsite.jobs.models import Job
from kxsite.jobs.queue import retry
from rdfsearch.models import Dataset
from tests.rdfsearch.graphs import new_dataset


def told(client):
    page = client.get("/datasets/birds/")
    call = client.post("/api/datasets/birds/search", {"text": "brown"}, "application/json")
    assert page.status_code == call.status_code == 503
    assert ("Refresh" in page) == ("Retry-After" in call) == ("being prepared" in page.text)
    labels = [
        text for text in ("Being prepared", "Import did not finish", "Empty") if text in client.get("/datasets/").text
    ]
    return *labels, call.json()["detail"]


@pytest.mark.parametrize("how", ["fails", "is cancelled"])
def test_an_import_that_stopped_is_not_said_to_be_under_way(client, curator, run_jobs, how):
    new_dataset("")
    preparing = ("Being prepared", "Birds is being prepared. Try again in a moment.")
    assert told(client) == preparing

    run_jobs() if how == "fails" else Job.objects.cancel()

    assert told(client) == ("Import did not finish", "Birds cannot be searched, because its import did not finish.")
    assert ["See the cause" in who.get("/datasets/birds/").text for who in (curator, client)] == [True, False]
    retry(Job.objects.get().pk)
    assert told(client) == preparing


def test_a_dataset_without_files_is_said_to_be_empty(client, db):
    Dataset.objects.create(slug="birds", title="Birds", is_public=True)
    assert told(client) == ("Empty", "Birds has nothing in it to search.")
