import pytest

from tests.rdfsearch.graphs import BIRDS, index_of, new_dataset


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
