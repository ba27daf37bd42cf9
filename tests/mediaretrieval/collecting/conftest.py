import pytest

from mediaretrieval.collecting import fetching
from tests.mediaretrieval.websites import serving


@pytest.fixture
def server(settings, monkeypatch):
    settings.FETCH_NETWORKS = ["127.0.0.1/32"]
    monkeypatch.setattr(fetching, "PAUSE_SECONDS", 0)
    with serving({}) as server:
        yield server
