import pytest

from rdfsearch.models import Dataset
from tests.rdfsearch.versions.curator import TRAITS, Curator


@pytest.fixture(autouse=True)
def no_networks(monkeypatch):
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda dataset: None)
    monkeypatch.setattr("rdfsearch.management.commands.import_rdf._encode_and_train", lambda dataset: ("", ""))


@pytest.fixture
def empty(curator, run_jobs):
    return Curator(curator, Dataset.objects.create(slug="raptors", title="Raptors", is_public=True), run_jobs)


@pytest.fixture
def me(empty):
    """The curator of a published dataset, which has `TRAITS` with its e-mail addresses ignored."""
    empty.upload("traits.csv", TRAITS)
    empty.choose(kinds={"Recorder": "ignored"})
    return empty
