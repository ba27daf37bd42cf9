import re

from playwright.sync_api import expect

from mediaretrieval.services.maintenance import DEMO_PAGES
from tests.browser.visitor import sign_in
from tests.mediaretrieval.websites import SHELL, ok, serving

NAMES = "why-cats-purr new-kitten indoor-play pulling-espresso cold-brew roasting-beans".split()


def test_url_blocks_cluster_search(site, page):
    answers = {f"/{name}": ok((DEMO_PAGES / f"{name}.html").read_bytes()) for name in NAMES} | {"/app": ok(SHELL)}
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    with serving(answers) as web:
        page.goto(f"{site.url}/libraries/~pages/")
        sign_in(page, site)
        page.get_by_label("Addresses to fetch").fill("\n".join(web.url + path for path in answers))
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.locator("#status")).to_contain_text("6 pages in 2 clusters")
        expect(page.locator("#outcome")).to_contain_text("1 page without content")

        page.get_by_role("link", name="Search it").click()
        page.get_by_role("link", name="Why cats purr").click()
        expect(page.locator(".prose > p").last).to_contain_text("Lions cannot purr")
        page.get_by_role("link", name="Show the clutter").click()
        expect(page.locator(".blocks > .dropped").last).to_contain_text("Advertise with us")
        page.locator("dd").get_by_role("link").first.click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(re.compile("cat|kitten", re.IGNORECASE))
        expect(page.locator(".wall > li")).to_have_count(3)

        page.get_by_role("link", name="Why cats purr").click()
        expect(page.locator(".viewer-bar")).to_contain_text("1 of 3")
        page.wait_for_load_state()
        page.keyboard.press("ArrowRight")
        expect(page.locator(".viewer-bar")).to_contain_text("2 of 3")

        page.set_viewport_size({"width": 360, "height": 740})
        page.goto(f"{site.url}/libraries/pages/")
        page.get_by_role("searchbox").fill("cheetah")
        page.get_by_role("searchbox").press("Enter")
        expect(page.locator(".matches > li").first.locator("mark")).to_have_text("cheetahs")
        page.get_by_text("By cluster").click()
        expect(page.locator(".group").first).to_contain_text("Why cats purr")
        assert (page.evaluate("() => document.documentElement.scrollWidth"), errors) == (360, [])
