import gc
from pathlib import Path
from tempfile import mkdtemp

import hypothesis
import pytest
from django.core.cache import cache
from django.test import Client

from kxsite.engine.text.wordnet import load as load_wordnet
from kxsite.jobs.models import Job
from kxsite.jobs.runner import run_queued
from kxsite.models import SiteProfile
from kxsite.publishing import profile
from tests.kxsite.services import Postgres, Redis

hypothesis.settings.register_profile(
    "kx",
    derandomize=True,
    deadline=None,
    max_examples=50,
    suppress_health_check=[hypothesis.HealthCheck.function_scoped_fixture, hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("kx")


def pytest_addoption(parser):
    parser.addoption("--full-drill", action="store_true", help="20 kills on each set-up in tests/faults")
    parser.addoption("--drill-seed", type=int, default=0, help="decides whom the drill kills, and when")


def pytest_make_parametrize_id(val, argname):
    # An archive's bytes hold the time, and parallel runs refuse to start unless all collect the same names.
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=_order)
    # Tests that share a costly fixture run in one process, which makes it once.
    for item in items:
        group = "browser" if "browser" in item.fixturenames else f"{item.path.parent.name}-{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))


def _order(item):
    """Browser tests take longest, and some need the samples alone. rdfsearch's many short files fill the last gaps."""
    needs = item.fixturenames
    return "browser" not in needs, "sample_site" not in needs, item.nodeid.startswith("tests/rdfsearch/")


def pytest_collection_finish():
    gc.freeze()  # or every full collection goes through all of torch's and the tests' modules


@pytest.fixture(scope="session")
def django_db_modify_db_settings_parallel_suffix():
    """Each process has its database in memory. pytest-django knows that only of Django's own SQLite backend."""


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path_factory):
    """An empty data folder, and no rate-limit counts, for each test."""
    # `mktemp` would list the folders of all earlier tests, to number this one.
    settings.DATA_DIR = Path(mkdtemp(prefix="data-", dir=tmp_path_factory.getbasetemp()))
    cache.clear()
    # Or reading it would add a query, once a minute, to whichever page a test is counting.
    cache.set(profile.CACHE_KEY, SiteProfile(pk=SiteProfile.ID), timeout=None)
    return settings.DATA_DIR


@pytest.fixture(autouse=True)
def quick_training(monkeypatch):
    monkeypatch.setattr("rdfsearch.engine.classifiers.simulation.FITTING_QUERIES", 40)
    monkeypatch.setattr("rdfsearch.engine.index.text_weight.QUERIES", 20)
    monkeypatch.setattr("rdfsearch.engine.classifiers.trainer.ROWS_PER_ENTITY", (60,))
    monkeypatch.setattr("rdfsearch.engine.classifiers.validation.MAX_QUERIES", 10)


@pytest.fixture(scope="session")
def wordnet():
    """Compiled once into the user's cache folder, where every test and test site finds it."""
    return load_wordnet()


@pytest.fixture
def curator(django_user_model):
    """A client that is signed in as a curator. Its account is `curator.user`."""
    return _signed_in(django_user_model.objects.create_user("curator", is_staff=True, is_superuser=True))


@pytest.fixture
def outsider(django_user_model):
    """A client that is signed in, but not as a curator."""
    return _signed_in(django_user_model.objects.create_user("outsider"))


@pytest.fixture
def editor_of(django_user_model):
    """A function that gives a client signed in as a new editor of some collections."""

    def make(*collections):
        user = django_user_model.objects.create_user(f"editor-of-{collections[0].slug}")
        for collection in collections:
            collection.editors.add(user)
        return _signed_in(user)

    return make


def _signed_in(user):
    client = Client()
    client.force_login(user)
    client.user = user
    return client


@pytest.fixture
def run_jobs(db):
    """A function that runs every queued job in this process, and those that they queue, and returns their rows."""

    def run():
        ids = []
        while job := Job.objects.claimable().first():
            run_queued(job.pk, worker="test")
            ids.append(job.pk)
        return list(Job.objects.filter(pk__in=ids).order_by("pk"))

    return run


@pytest.fixture(scope="session")
def postgres_server():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    """A fresh, empty database on a real server, as DATABASE_URL names it."""
    return postgres_server.new_database()


@pytest.fixture
def redis_server():
    with Redis() as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    """A real, empty server, as REDIS_URL names it."""
    return redis_server.url


@pytest.fixture(scope="session")
def real_encoders():
    """MiniLM and SigLIP themselves, downloaded if need be."""
    from kxsite.engine import encoders

    try:
        return encoders.TextEncoders(encoders.sentences(in_job=True), encoders.pictures(in_job=True))
    except encoders.EncoderUnavailable as error:
        pytest.skip(f"the model hub cannot be reached: {error}")
