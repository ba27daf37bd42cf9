import pytest

from mediaretrieval.tasks import fetch
from tests.mediaretrieval.websites import serving


@pytest.fixture
def server(settings, monkeypatch):
    settings.FETCH_NETWORKS = ["127.0.0.1/32"]
    monkeypatch.setattr(fetch, "PAUSE_SECONDS", 0)
    with serving({}) as server:
        yield server
