import shutil
from urllib.parse import urlsplit

import httpx
import hypothesis
import pytest
from django.core.cache import cache
from django.test import Client
from playwright.sync_api import expect

from kxsite.engine.text.wordnet import load as load_wordnet
from kxsite.jobs.models import Job
from kxsite.jobs.runner import run_queued
from kxsite.models import SiteProfile
from kxsite.publishing import profile
from tests.kxsite.services import Postgres, Redis
from tests.kxsite.sites import Site, wait_for

hypothesis.settings.register_profile(
    "kx",
    derandomize=True,
    deadline=None,
    max_examples=50,
    suppress_health_check=[hypothesis.HealthCheck.function_scoped_fixture, hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("kx")
expect.set_options(timeout=60_000)


def pytest_addoption(parser):
    parser.addoption("--full-drill", action="store_true", help="20 kills on each set-up in tests/faults")
    parser.addoption("--drill-seed", type=int, default=0, help="decides whom the drill kills, and when")


def pytest_make_parametrize_id(val, argname):
    # An archive's bytes hold the time, and parallel runs refuse to start unless all collect the same names.
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # Playwright keeps an event loop running in this thread until the session ends, and Django refuses to query
    # under one. So browser tests come last, and reach the site through its pages and commands, never the ORM.
    items.sort(key=lambda item: ("playwright" in item.fixturenames, "sample_site" not in item.fixturenames))
    # Tests that share a costly fixture run in one process, which makes it once.
    for item in items:
        if "sample_site" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("samples"))
        elif "playwright" not in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}"))


@pytest.fixture(scope="session")
def django_db_modify_db_settings_parallel_suffix():
    """Each process has its database in memory. pytest-django knows that only of Django's own SQLite backend."""


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path_factory):
    """An empty data folder, and no rate-limit counts, for each test."""
    settings.DATA_DIR = tmp_path_factory.mktemp("data")
    cache.clear()
    # Or reading it would add a query, once a minute, to whichever page a test is counting.
    cache.set(profile.CACHE_KEY, SiteProfile(pk=SiteProfile.ID), timeout=None)
    return settings.DATA_DIR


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
def shared_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), KX_FETCH_NETWORKS="127.0.0.1/32", KX_RATE_LIMIT="off") as site:
        yield site.start()


@pytest.fixture
def site(shared_site):
    """A real server with its workers. Starting one is slow, so tests share it, each with collections of its own."""
    yield shared_site
    shared_site.cancel_jobs()


@pytest.fixture(scope="session")
def sample_site(tmp_path_factory):
    """A real server that holds the samples alone, as after a first start. Tests add no collection to it."""
    with Site(tmp_path_factory.mktemp("samples"), KX_RATE_LIMIT="off") as site:
        site.start(demo=True)
        for search in ("datasets/~matches?q=tiger", "libraries/~matches?q=purr"):
            wait_for(lambda search=search: "data-fit" in httpx.get(f"{site.url}/{search}", timeout=60).text, 180)
        wait_for(lambda: httpx.get(f"{site.url}/api/libraries/samples/clusters", timeout=60).json(), 180)
        yield site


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
def browser_type_launch_args(browser_type_launch_args):
    # The headless shell is the build that Playwright itself would run. The whole browser takes twice the CPU time.
    chromium = next(filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])), None)
    return browser_type_launch_args | ({"executable_path": chromium} if chromium else {})


@pytest.fixture
def context(context):
    """Playwright's browser context, which fails the test if a page asks for anything beyond loopback."""
    blocked = []

    def block(route):
        blocked.append(route.request.url)
        route.abort()

    context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", "localhost"), block)
    yield context
    assert blocked == []


@pytest.fixture(scope="session")
def real_encoders():
    """MiniLM and SigLIP themselves, downloaded if need be."""
    from kxsite.engine import encoders

    try:
        return encoders.TextEncoders(encoders.sentences(in_job=True), encoders.pictures(in_job=True))
    except encoders.EncoderUnavailable as error:
        pytest.skip(f"the model hub cannot be reached: {error}")
