import csv

from playwright.sync_api import expect

from tests.browser.visitor import PHONE
from tests.rdfsearch.graphs import turtle
from tests.rdfsearch.museum import museum, works

WORKS = works(400)
TOO_SMALL = """() => [...document.querySelectorAll("#browse :is(a:not(.skip, .cover), button, select, summary, input)")]
    .filter((target) => target.checkVisibility() && target.getBoundingClientRect().height < 44)
    .map((target) => target.outerHTML)"""


def test_a_museum_is_browsed_narrowed_sorted_and_downloaded_on_a_phone(site, page, tmp_path):
    (source := tmp_path / "museum.ttl").write_bytes(turtle(museum(len(WORKS))))
    assert site.run("import_rdf", "art", source, "--type", "http://example.org/Work", "--public").returncode == 0
    errors = []
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)

    def shows(selected):
        expect(page.locator("#total")).to_contain_text(f"{len(selected)} ")
        page.wait_for_load_state()
        assert page.evaluate(TOO_SMALL) == [] and page.evaluate("document.documentElement.scrollWidth") == 360
        return selected

    page.set_viewport_size(PHONE)
    page.goto(f"{site.url}/datasets/art/")
    page.get_by_role("link", name="Browse", exact=True).click()
    shows(WORKS)
    page.get_by_text("Narrow the list", exact=True).click()
    filters = page.locator("#filters")
    filters.get_by_role("link", name="Paintings").click()
    shows([work for work in WORKS if work.kind == "Paintings"])
    filters.get_by_role("link", name="Drawings").press("Enter")
    wanted = shows([work for work in WORKS if work.kind in ("Paintings", "Drawings")])
    expect(filters.get_by_role("link", name="Drawings")).to_be_focused()
    by_ada = sum(work.maker == "Ada Lane" for work in wanted)
    expect(filters.get_by_role("link", name="Ada Lane")).to_have_text(f"Ada Lane {by_ada}")

    filters.get_by_role("link", name="1900 to 1919").click()
    shows([work for work in wanted if 1900 <= work.year <= 1919])
    expect(filters.get_by_role("link", name="1900 to 1919")).to_be_in_viewport()
    filters.get_by_role("textbox", name="To").fill("1960")
    filters.get_by_role("textbox", name="To").press("Enter")
    wanted = shows([work for work in wanted if 1900 <= work.year <= 1960])
    page.get_by_role("link", name=f"Show {len(wanted)}").click()

    page.get_by_label("Sort by").select_option(label="Earliest production date: latest first")
    expect(page.locator(".gallery li").first).to_contain_text(str(max(work.year for work in wanted)))
    page.get_by_role("link", name="Table").click()
    names = page.locator("tbody th")
    expect(names).to_have_count(48)
    shown = names.all_inner_texts()
    page.get_by_role("link", name="Next").click()
    expect(names).to_have_count(len(wanted) - 48)
    expect(page.locator("#total")).to_be_in_viewport()
    shown += names.all_inner_texts()
    shows(wanted)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["Name"] for row in rows] == shown and set(shown) == {work.title for work in wanted}
    years = [int(row["Earliest production date"][:4]) for row in rows]
    assert years == sorted((work.year for work in wanted), reverse=True)

    page.get_by_role("link", name="Identify").click()
    page.get_by_role("link", name="Remove Earliest").click()
    expect(page.locator(".chip")).to_have_count(1)
    page.get_by_role("link", name="Browse", exact=True).click()
    shows([work for work in WORKS if work.kind in ("Paintings", "Drawings")])
    assert errors == []
