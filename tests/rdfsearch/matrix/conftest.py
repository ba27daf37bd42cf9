import pytest

from rdfsearch.models import Dataset
from tests.rdfsearch.matrix.writer import Writer


@pytest.fixture(autouse=True)
def no_networks(monkeypatch):
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda dataset: None)


@pytest.fixture
def key(curator, run_jobs):
    """The curator of an empty dataset."""
    return Writer(curator, Dataset.objects.create(slug="trees", title="Trees", is_public=True), run_jobs)
