"""A site as it is run in public: its checks, its documentation, and Redis going away."""

import re
import signal

import httpx
import pytest
import redis
from django.core.cache import cache
from django.core.management import get_commands

from kxsite import accounts
from kxsite.cache import _next_try
from tests.kxsite.sites import ROOT, Site
from tests.kxsite.test_auth import one_window, sign_in  # noqa: F401

PACKAGES = ("kxsite", "rdfsearch", "mediaretrieval")


def test_deployment_check_is_clean_with_an_https_address(tmp_path):
    site = Site(tmp_path, KX_PUBLIC_URL="https://kx.example.org")
    result = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert (result.returncode, result.stderr) == (0, "") and "no issues (2 silenced)" in result.stdout


def test_docs_name_every_setting_and_every_command_with_its_options():
    docs = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    sources = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    settings = set(re.findall(r'"(KX_\w+|[A-Z]+_URL)"', (ROOT / "kxsite/environment.py").read_text()))
    commands = {name for name, app in get_commands().items() if app.startswith(PACKAGES)}
    parsers = "".join(path.read_text() for path in sources if "add_argument" in path.read_text())
    options = set(re.findall(r'"(--[a-z][a-z-]*)"', parsers))
    assert "KX_DATA_DIR" in settings and {"token", "import_rdf", "import_pages"} < commands and "--public" in options
    names = settings | commands | options
    assert sorted(name for name in names if not re.search(rf"(`|kxsite |\[| (?=--)){name}\b", docs)) == []


@pytest.fixture
def redis_cache(settings, redis_server):
    options = {"socket_connect_timeout": 0.5, "socket_timeout": 0.5}
    backend = {"BACKEND": "kxsite.cache.ForgivingRedisCache", "LOCATION": redis_server.url, "OPTIONS": options}
    settings.CACHES = {"default": backend}
    cache.set("kept", "in Redis")
    yield redis_server
    _next_try.clear()


@pytest.mark.django_db
@pytest.mark.usefixtures("one_window")
def test_without_redis_pages_work_and_limits_hold(client, settings, redis_cache):
    password = accounts.create_first_curator()
    redis_cache.stop()
    for _ in range(accounts.FAILED_SIGN_INS_ALLOWED):
        assert sign_in(client, "wrong").status_code == 200
    assert "Too many failed attempts" in sign_in(client, password).text
    settings.RATE_LIMIT = "2/minute"
    assert [client.get("/api/datasets").status_code for _ in range(3)] == [200, 200, 429]


def test_hanging_redis_is_waited_for_once_and_used_again_when_it_is_back(redis_cache, caplog):
    redis_cache.process.send_signal(signal.SIGSTOP)
    try:
        cache.set("kept", "here")
        assert [cache.get("kept") for _ in range(20)] == ["here"] * 20
    finally:
        redis_cache.process.send_signal(signal.SIGCONT)
    assert caplog.text.count("Redis cannot be used") == 1

    redis_cache.stop()
    redis_cache.start()
    _next_try[redis_cache.url] = 0  # as if the pause were over
    cache.set("new", 1)
    with redis.Redis.from_url(redis_cache.url) as server:
        assert server.dbsize() == 1


def test_real_server_outlives_its_redis(tmp_path, redis_server):
    with Site(tmp_path, REDIS_URL=redis_server.url) as site:
        site.start()
        redis_server.stop()
        pages = ["/", "/healthz", "/api/datasets", "/datasets/~examples", "/sign-in/"]
        assert {httpx.get(site.url + page, trust_env=False).status_code for page in pages} == {200}
