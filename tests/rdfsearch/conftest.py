import pytest

from tests.rdfsearch.graphs import BIRDS, index_of, new_dataset


@pytest.fixture(autouse=True)
def quick_training(monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.classifiers.simulation.FITTING_QUERIES", 40)
    monkeypatch.setattr("rdfsearch.engine.index.text_weight.QUERIES", 20)
    monkeypatch.setattr("rdfsearch.engine.classifiers.trainer.ROWS_PER_ENTITY", (60,))
    monkeypatch.setattr("rdfsearch.engine.classifiers.validation.MAX_QUERIES", 10)


@pytest.fixture(scope="session")
def birds():
    """The index of `graphs.BIRDS`."""
    return index_of(BIRDS)


@pytest.fixture
def dataset(run_jobs):
    """The same birds as a published dataset."""
    made = new_dataset()
    run_jobs()
    made.refresh_from_db()
    return made
