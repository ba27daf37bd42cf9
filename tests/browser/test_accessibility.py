from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve

from tests.browser.visitor import PHONE

# Links lead to one page of each view. These are the states and pages that no link leads to.
STARTS = [
    "/",
    "/?q=cat",
    "/sign-in/",
    "/datasets/sample-animals/?q=a spotted mamal, not blue, over 20 kg",
    "/datasets/sample-animals/browse?view=table",
    "/embed/datasets/sample-animals/",
    "/libraries/samples/?q=cat",
    "/libraries/samples/?q=coffee&view=clusters",
    "/no-such-page",
]
LINKS = """() => [...document.links]
    .filter((link) => link.origin == location.origin && link.pathname != location.pathname).map((link) => link.href)"""
# The library's own `run` would load axe for each look at a page, and send back every check that passed as well.
VIOLATIONS = "async (options) => (await axe.run(options)).violations"
BY_LOOK = {"runOnly": ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]}


def serious(page, **options):
    violations = page.evaluate(VIOLATIONS, {"resultTypes": ["violations"], **options})
    return [
        (page.url, violation["id"], [(node["html"], node["failureSummary"]) for node in violation["nodes"][:3]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


def test_axe_finds_nothing_serious_on_any_page_that_a_visitor_reaches(sample_site, page):
    article = page.request.get(f"{sample_site.url}/api/libraries/samples/pages").json()["items"][0]["id"]
    waiting = [sample_site.url + path for path in [*STARTS, f"/libraries/samples/items/{article}"]]
    views, found = {"home", "login"}, []
    page.add_init_script(Axe().axe_script)
    for url in waiting:
        page.emulate_media(color_scheme="light", reduced_motion="reduce")
        page.set_viewport_size({"width": 1200, "height": 800})
        assert page.goto(url).ok or url.endswith("no-such-page")
        page.wait_for_function("() => !document.querySelector('.htmx-request')")
        page.evaluate("() => document.querySelectorAll('details').forEach((each) => each.open = true)")
        found += serious(page)
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size(PHONE)
        found += serious(page, **BY_LOOK)
        for link in page.evaluate(LINKS):
            view = resolve(urlsplit(link).path.removeprefix("/embed")).view_name
            if view not in views and not view.startswith("api:"):
                views.add(view)
                waiting += [link] * page.request.get(link).headers["content-type"].startswith("text/html")
    assert not found, "\n".join(map(str, found))
    assert {"datasets:entity", "datasets:side_by_side", "libraries:cluster", "libraries:item"} <= views
