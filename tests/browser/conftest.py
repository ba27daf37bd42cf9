"""One browser and one site for all the tests of this package.

Playwright keeps an event loop running in the test's thread, and Django refuses to query under one. So these tests reach
the site through its pages and commands, never the ORM, and the browser is closed when the package's last test ends.
"""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.kxsite.sites import ACTIVE, Site, wait_for

LOOPBACK = ("127.0.0.1", "localhost")

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    # The headless shell is the build that Playwright itself would run. The whole browser takes twice the CPU time.
    chromium = next(filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])), None)
    # Playwright's routes could block other hosts too, but they turn the cache off and hold up every request.
    args = ["--host-resolver-rules=MAP * ~NOTFOUND" + "".join(f", EXCLUDE {host}" for host in LOOPBACK)]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=args) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """It fails the test if it asks for anything beyond loopback."""
    context, asked = browser.new_context(), []
    context.on("request", lambda request: asked.append(request.url))
    yield context.new_page()
    for each in browser.contexts:
        each.close()
    assert [url for url in asked if urlsplit(url).hostname not in (*LOOPBACK, None)] == []


@pytest.fixture(scope="package")
def running_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), KX_FETCH_NETWORKS="127.0.0.1/32", KX_RATE_LIMIT="off") as site:
        site.start(demo=True)
        wait_for(lambda: not site.query(ACTIVE), 180)
        yield site


@pytest.fixture
def sample_site(running_site):
    """A real server that holds the samples alone, as after a first start. Its tests run first, and add nothing."""
    return running_site


@pytest.fixture
def site(running_site):
    """The same server, for tests that add collections of their own."""
    yield running_site
    running_site.cancel_jobs()
