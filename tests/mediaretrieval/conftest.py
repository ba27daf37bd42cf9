import pytest

from mediaretrieval.models import Library
from tests.mediaretrieval.albums import FARM, described, send


@pytest.fixture
def farm(run_jobs):
    """A public library of three dogs and two tractors, with all of its jobs done."""
    send(described(FARM))
    assert {job.state for job in run_jobs()} == {"done"}
    return Library.objects.get(slug="farm")
